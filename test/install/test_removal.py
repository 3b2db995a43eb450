"""clean and uninstall. They run last, by the name of this file, since they leave the cache cold."""

from pathlib import Path

from accounts import AccountKernel


def test_clean_spares_a_running_kernel(student, bvtlab, offline):
    student.run(bvtlab, "install")
    offline()
    cache = Path(student.run(bvtlab, "doctor").partition(" MB in ")[2].splitlines()[0])
    assert cache.is_relative_to(student.home)
    assert {folder.stat().st_mode & 0o777 for folder in cache.iterdir()} == {0o700}
    with AccountKernel(student, student.kernelspec) as kernel:
        kernel.run("x := 42")
        assert "Kept" in student.run(bvtlab, "clean")
        assert kernel.draws()
        assert kernel.run("x").result == "42"
    assert "Kept" not in student.run(bvtlab, "clean")
    assert [path for path in cache.rglob("*") if path.is_file()] == []


def test_uninstall_undoes_install(student, bvtlab):
    student.run(bvtlab, "install")
    student.run(bvtlab, "install", "--prefix", "env")
    student.run(bvtlab, "lessons")
    shared = student.home / "env/share/jupyter/kernels/bvtlab"
    assert (shared / "kernel.json").exists()

    student.run(bvtlab, "uninstall", "--prefix", "env")
    assert not shared.exists()
    assert student.kernelspec.exists()
    student.run(bvtlab, "uninstall")
    assert not student.kernelspec.exists()
    report = student.run(bvtlab, "clean")
    assert "Removed 0.0 MB" in report
    assert "No kernel is registered" in student.run(bvtlab, "uninstall")
    assert list((student.home / "bvtlab-lessons").glob("*.ipynb"))
