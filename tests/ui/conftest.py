import pytest

from tests.ui.driver import opened


@pytest.fixture
def app():
    with opened() as driver:
        yield driver
