# Python loads this at start-up during a run in a scratch checkout. An editable install anywhere on the
# machine may point at the user's worktree; such imports are sent to the checkout instead.
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

WORKTREE = os.environ.get("ASSAY_WORKTREE")
CHECKOUT = os.environ.get("ASSAY_CHECKOUT")


def moved(path):
    if not os.path.isabs(path):
        return path
    real = os.path.realpath(path) + os.sep
    if real.startswith(CHECKOUT + os.sep) or not real.startswith(WORKTREE + os.sep):
        return path
    return CHECKOUT + real[len(WORKTREE):-1]


class Redirected:
    """Wraps a finder that a .pth file added."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def __eq__(self, other):
        return other is self or other is self.finder

    __hash__ = object.__hash__

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if spec is None:
            return None
        folders = spec.submodule_search_locations
        folders = folders and [moved(folder) for folder in folders]
        if spec.origin and moved(spec.origin) != spec.origin:
            if not os.path.exists(moved(spec.origin)):
                return None
            return spec_from_file_location(name, moved(spec.origin), submodule_search_locations=folders)
        if folders and not spec.origin:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = folders
        return spec


def redirect():
    sys.path[:] = [moved(entry) for entry in sys.path]
    for name, module in list(sys.modules.items()):
        # The tables of setuptools' finder also know packages that the worktree no longer has.
        if name.startswith("__editable__"):
            for package, path in getattr(module, "MAPPING", {}).items():
                module.MAPPING[package] = moved(path)
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]
    for at, finder in enumerate(sys.meta_path):
        if "importlib" not in getattr(finder, "__module__", "") and hasattr(finder, "find_spec"):
            sys.meta_path[at] = Redirected(finder)


def load_shadowed():
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec and not hasattr(sys, "_assay_shadowed"):
        sys._assay_shadowed = module_from_spec(spec)
        spec.loader.exec_module(sys._assay_shadowed)


if WORKTREE and CHECKOUT:
    redirect()
load_shadowed()
