import pytest

from tests.support import objects

BOWL = "LOSS QUADRATIC 1 2 AT 3 -1\nWEIGHTS 0 0\nBETA 0.5"


@pytest.mark.parametrize(
    ("script", "reading"),
    [
        ("EXAMPLE drill\nUPDATE\nDIAGNOSE UPDATE 0.41 0.21", "right weights for update 1"),
        ("EXAMPLE drill\nDIAGNOSE UPDATE 0.21 -0.09", "right new velocity"),
        (f"{BOWL}\nDIAGNOSE UPDATE 1.38 -0.84", "right weights for update 2"),
    ],
)
def test_numbers_that_answer_a_nearby_question_are_not_called_bad_arithmetic(script, reading):
    verdict = objects(script)[-1]
    assert reading in verdict["text"] and "arithmetic" not in verdict["text"]
    assert (verdict["correct"], verdict["mistakes"]) == (False, [])
