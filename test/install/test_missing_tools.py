"""What a user without Go or a C compiler is told, in the terminal and in a cell."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from accounts import AccountKernel

# The folders that bvtlab searches whatever the PATH says.
USUAL = ["/usr/local/go/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/lib/go/bin", "/snap/bin"]


def hiding(*programs):
    """Return a command that runs its arguments in a mount namespace where programs are not executable."""
    found = {Path(folder, name).resolve() for folder in USUAL + os.get_exec_path() for name in programs}
    mounts = "".join(f"mount --bind /dev/null '{path}' 2>/dev/null; " for path in found if path.is_file())
    script = f'PATH=/usr/bin:/bin; {mounts}exec "$@"'
    return (shutil.which("unshare") or "unshare", "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh")


@pytest.mark.parametrize(
    ("programs", "subject", "advice"),
    [(["go"], "Go", "Install Go 1.26 or newer"), (["gcc", "clang", "cc"], "C compiler", "apt install build-essential")],
    ids=["go", "cc"],
)
def test_says_what_to_install(student, bvtlab, programs, subject, advice):
    without = hiding(*programs)
    try:
        student.run(*without, "true")
    except (OSError, RuntimeError, subprocess.SubprocessError):
        pytest.skip("user namespaces are not available")
    student.run(bvtlab, "install")

    assert advice in student.run(*without, bvtlab, "install", status=1)
    report = student.run(*without, bvtlab, "doctor", status=1)
    assert [line[6:17].strip() for line in report.splitlines() if line.startswith("FAIL")] == [subject]
    assert advice in report
    with AccountKernel(student, student.kernelspec, without) as kernel:
        for _ in range(2):
            outcome = kernel.run('fmt.Println("hello")')
            assert outcome.reply["status"] == "error"
            assert advice in outcome.text


def test_doctor_finds_a_healthy_install_healthy(student, bvtlab):
    student.run(bvtlab, "install")
    report = student.run(bvtlab, "doctor").splitlines()
    healthy = {line[6:17].strip() for line in report if line.startswith("ok")}
    assert healthy >= {"Go", "C compiler", "Loader", "Packages", "Jupyter", "Kernel"}
    assert "Run `bvtlab lab`" in student.run(bvtlab, "doctor", PATH="/nonexistent")
