"""What the run of the instructor's own notebook says about running the class's."""

import re

from bayesbook.grading.course import Course
from bayesbook.grading.rebuilding.matching import Work
from bayesbook.grading.scoring.points import Outcomes
from bayesbook.grading.scoring.verdicts import rule

_DEFAULT = r"BayesClassifier(?=\((?![^)]*likelihood)\s*(?:\)|\w+\s*=))"
# By the edition that set a folder: the calls that now mean something else, or nothing, and those
# that give the same results in most uses, but not in all.
_CHANGED = {
    "1.0": rf"{_DEFAULT}|(?:sms_spam|occupancy|wilt|robot_wall_following|urban_land_cover"
    r"|restaurant_ratings|number_game|kerrich_coin)(?=\()",
}
_MENDED = {
    "1.0": r"(?:Gaussian|GaussianMixture|StudentT|newcomb_1882|coin_flips)(?=\()",
    "2.0": rf"{_DEFAULT}|(?:PooledT|GaussianMixture|StudentT)(?=\()",
}


def models_have_changed(course: Course) -> bool:
    return _series(course) in _MENDED


def faults(course: Course, rehearsal: Outcomes) -> list[str]:
    """The cells that do not run, and so would cost the whole class its points."""
    return [
        f"the cell {part_id} of {course.source_path} "
        + (one.stopped or (f"needs {one.lacks}" if one.lacks else f"raised {one.error}"))
        + (f": {one.message.rstrip('.')}" if one.message else "")
        for part_id, one in rehearsal.items()
        if one.lacks or (one.failed and one.error != "AssertionError")
    ]


def rejections(course: Course, rehearsal: Outcomes) -> list[str]:
    return [
        f"the solution in {course.source_path} itself fails {part.id}"
        for part in course.graded
        if part.role == "test" and not rule(part, rehearsal[part.id], rehearsal[part.id]).passed
    ]


def changed_calls(course: Course, work: Work) -> list[str]:
    """Code can rest on a change that no test of the solutions would show up."""
    code = "\n".join(piece.cell.source for piece in work.pieces if piece.cell.is_code)
    rehearsed = _calls(_MENDED, course, "\n".join(part.source for part in course.parts))
    mended = [name for name in _calls(_MENDED, course, code) if name not in rehearsed]
    return _calls(_CHANGED, course, code) + mended


def _calls(patterns: dict[str, str], course: Course, code: str) -> list[str]:
    pattern = patterns.get(_series(course))
    return re.findall(rf"\b(?:{pattern})", code) if pattern else []


def _series(course: Course) -> str:
    return course.edition.rpartition(".")[0]
