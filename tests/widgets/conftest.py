import pytest

import cutline as cl


@pytest.fixture(scope="session")
def loans():
    return cl.datasets.german_credit()


@pytest.fixture(params=["ROCExplorer", "KSCutoffPicker", "CalibrationWidget", "Workbench"])
def Widget(request):
    return getattr(cl, request.param)
