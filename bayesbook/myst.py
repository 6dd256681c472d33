"""The MyST that docs/lessons.md allows, as patterns for the tools that rewrite it."""

import re

EQUATION = re.compile(r"\$\$(?P<tex>.+?)\$\$(?: \((?P<label>[\w-]+)\))?", re.DOTALL)
REFERENCE = re.compile(r"\{eq\}`(?P<cited>[\w-]+)`")
DIRECTIVE = re.compile(
    r"^(:{3,})\{(?P<kind>\w+)\} *(?P<title>[^\n]*)\n(?P<options>(?::\w+:[^\n]*\n)*)"
    r"(?P<body>.*?)^\1 *$",
    re.MULTILINE | re.DOTALL,
)
