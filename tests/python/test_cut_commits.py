"""A kill at a random moment seldom lands inside a commit, so these are aimed."""

import signal
import subprocess
import sys

from python_scenes import ENVIRONMENT

from bench.checks.kills import SCENES, Case
from stiction.resources import PROGRAM

# The system kills it in the write that would take the file past the limit.
DOOMED_RUN = """
import resource, signal, sys, stiction
scene, file, limit = sys.argv[1:]
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
stiction.run(scene, file, threads=1, checkpoint_every=0)
"""


def test_a_commit_that_is_cut_in_two_is_undone_and_the_run_resumes(tmp_path):
    case = Case(PROGRAM, tmp_path, "soft", "quasi_newton")
    frames = 1
    for share in (0.7, 0.8, 0.9):
        words = [SCENES / "soft.yaml", case.file, str(int(share * case.size))]
        command = [sys.executable, "-W", "ignore", "-c", DOOMED_RUN, *words]
        assert subprocess.run(command, env=ENVIRONMENT).returncode == -signal.SIGXFSZ
        frames = case.check_remains(frames + 1)
        case.check_resumption()
    assert case.tally["commits cut in two"] == 3
