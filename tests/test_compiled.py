"""What mypyc makes of the hot packages is sound."""

import importlib
import pkgutil

from jkiln import classfile, header


def test_no_class_keeps_its_weak_references_where_its_attributes_are():
    names = [m.name for p in (classfile, header) for m in pkgutil.walk_packages(p.__path__, f"{p.__name__}.")]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    classes = [value for value in values if isinstance(value, type)]
    assert len(classes) > 100
    assert [each for each in classes if 0 < each.__weakrefoffset__ == each.__dictoffset__] == []
