import subprocess
import sys


def test_a_child_whose_parent_is_gone_ends_in_silence():
    program = (
        "import sys; from resources.governance import pipe; sys.stdin.read(); pipe.tell_parent({}); 1 / 0"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    with subprocess.Popen([sys.executable, "-c", program], **pipes) as child:
        child.stdout.close()
        child.stdin.close()
        said = child.stderr.read()

    assert (child.returncode, said) == (0, b"")
