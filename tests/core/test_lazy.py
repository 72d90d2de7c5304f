import subprocess
import sys

import pytest


def test_a_lazy_name_loads_its_module_at_first_use():
    program = (
        "import sys, sidecue_server\n"
        "assert 'sidecue_server.app' not in sys.modules\n"
        "assert sidecue_server.create_app is sys.modules['sidecue_server.app'].create_app\n"
        "from sidecue_analysis.video import speech_models\n"
        "assert 'sidecue_analysis.video.whisper' not in sys.modules\n"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_unknown_name_is_an_attribute_error():
    import sidecue_server

    with pytest.raises(AttributeError, match="no attribute 'create_nothing'"):
        _ = sidecue_server.create_nothing
