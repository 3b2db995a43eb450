"""bvtlab as users get it: built elsewhere, with no checkout, and on a machine that changes."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from accounts import AccountKernel, go_env, link_tree
from driver import ROOT

MODULE = "github.com/bvtlab/bvtlab"


def git(*args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *args], env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull})


def go_install(target, package, cwd, **env):
    subprocess.run(["go", "install", package], cwd=cwd, env=os.environ | {"GOBIN": str(target)} | env, check=True)
    return target / "bvtlab"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A repository whose tag v0.1.0 is the checkout as it stands, uncommitted work included."""
    repository = tmp_path_factory.mktemp("origin")
    git("init", "-q", "--bare", repository)
    for args in ("add -A", "commit -qm release", "tag v0.1.0"):
        git("-C", ROOT, f"--git-dir={repository}", "--work-tree=.", *args.split())
    return repository


@pytest.fixture(scope="module")
def from_clone(origin, public, tmp_path_factory):
    """Version 0.1.0, by go install in a clone that no longer exists."""
    clone = tmp_path_factory.mktemp("clone")
    git("clone", "-q", origin.as_uri(), clone)
    built = go_install(public / "from clone", ".", clone, GOFLAGS="-buildvcs=true")
    shutil.rmtree(clone)
    return built


@pytest.fixture(scope="module")
def from_zip(origin, public, tmp_path_factory):
    """A later version with one more constant in bvt, by go install from a module zip that no longer exists."""
    # Go's build cache indexes a version's files once and for all, so each content needs its own.
    tree = git(f"--git-dir={origin}", "rev-parse", "--short", "v0.1.0^{tree}").decode().strip()
    version = f"v0.2.0-tree{tree}"
    served = tmp_path_factory.mktemp("proxy")
    folder = served / MODULE / "@v"
    folder.mkdir(parents=True)
    files = git(f"--git-dir={origin}", "ls-files", "-z").decode().split("\0")[:-1]
    nested = tuple(name.removesuffix("go.mod") for name in files if name.endswith("/go.mod"))
    with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
        for name in files:
            if not name.startswith(nested):
                archive.write(ROOT / name, f"{MODULE}@{version}/{name}")
        archive.writestr(f"{MODULE}@{version}/bvt/edition.go", "package bvt\n\nconst Edition = 2\n")
    shutil.copy(ROOT / "go.mod", folder / f"{version}.mod")
    (folder / f"{version}.info").write_text(json.dumps({"Version": version}))
    (folder / "list").write_text(version + "\n")

    modules = Path(go_env("GOMODCACHE"))
    downloads = modules / "cache" / "download"
    try:
        proxies = f"{served.as_uri()},{downloads.as_uri()}"
        env = {"GOPROXY": proxies, "GOSUMDB": "off", "GOFLAGS": "-modcacherw"}
        return go_install(public / "from zip", f"{MODULE}@{version}", served, **env)
    finally:
        shutil.rmtree(served)
        shutil.rmtree(modules / f"{MODULE}@{version}", ignore_errors=True)
        for file in (downloads / MODULE / "@v").glob(f"{version}.*"):
            file.unlink()


def test_installs_from_a_clone_and_then_works_offline(student, from_clone, proxy, offline):
    assert student.uid != 0
    assert student.run(from_clone, "--version") == "bvtlab version v0.1.0\n"
    temporary = student.home / "go run"
    student.run("cp", from_clone, temporary)
    assert "The kernel is ready" in student.run(temporary, "install")
    assert proxy.served > 0
    temporary.unlink()
    assert "bvtlab" in json.loads(student.run("jupyter", "kernelspec", "list", "--json"))["kernelspecs"]

    offline()
    with AccountKernel(student, student.kernelspec) as kernel:
        assert kernel.draws()


def test_upgrade_from_a_module_zip_spares_a_running_kernel(student, from_clone, from_zip):
    student.run(from_clone, "install")
    with AccountKernel(student, student.kernelspec) as old:
        old.run("x := 42")
        assert "another build" in student.run(from_zip, "doctor")
        student.run(from_zip, "install")
        with AccountKernel(student, student.kernelspec) as new:
            assert "0.2.0-tree" in new.finish(new.client.kernel_info()).reply["implementation_version"]
            assert new.run("bvt.Edition").result == "2"
        assert old.draws()
        assert old.run("x").result == "42"
        assert "undefined: bvt.Edition" in old.run("bvt.Edition").text


def test_follows_go_when_it_is_replaced(student, bvtlab, public):
    """The kernelspec leads to a Go in no usual place. Once that is gone, another serves."""
    goroot = public / "some go"
    link_tree(Path(go_env("GOROOT")), goroot)
    student.run(bvtlab, "install", PATH=f"{goroot}/bin:{student.env['PATH']}")
    recorded = json.loads((student.kernelspec / "kernel.json").read_text())["env"]
    assert f"{goroot}/bin/go" in student.run(bvtlab, "doctor", PATH="/nonexistent", **recorded)
    shutil.rmtree(goroot)
    with AccountKernel(student, student.kernelspec, PATH=go_env("GOROOT") + "/bin") as kernel:
        assert kernel.draws()
