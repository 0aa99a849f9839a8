"""Reads class files. Constants are decoded only when something refers to them, and code is skipped."""

from __future__ import annotations

import struct
from typing import Final

from jkiln.classfile import flags as flag
from jkiln.classfile import model
from jkiln.classfile.descriptors import parameter_descriptors
from jkiln.classfile.model import Annotation, ClassFile, ClassFormatError, Constant, Directive, Member
from jkiln.classfile.strings import decode_modified

MAX_VALUE_NESTING: Final = 128

# The size of each kind of constant after its tag, by tag (JVMS 4.4); 0 for tags that do not exist.
_CONSTANT_SIZES: Final = bytes([0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2]).ljust(
    256, b"\0"
)
_NUMBERS: Final = {3: ("I", ">i"), 4: ("F", ">f"), 5: ("J", ">q"), 6: ("D", ">d")}
# The size of target_info for each target_type that can stand outside code (JVMS 4.7.20).
_TARGET_SIZES: Final = {0: 1, 1: 1, 0x10: 2, 0x11: 2, 0x12: 2, 0x13: 0, 0x14: 0, 0x15: 0, 0x16: 1, 0x17: 2}


def read_class(content: bytes, members: bool = True) -> ClassFile:
    """Without `members`, fields and methods are left out, which is several times faster.

    Raises ClassFormatError.
    """
    if not content.startswith(b"\xca\xfe\xba\xbe"):
        raise ClassFormatError("illegal start of class file")
    try:
        return ClassReader(content).class_file(members)
    except (IndexError, struct.error):
        raise ClassFormatError("class file truncated, or with a bad constant pool index") from None
    except UnicodeDecodeError:
        raise ClassFormatError("malformed text in the constant pool") from None


class ClassReader:
    """Starts behind the constant pool. `read_class` turns its IndexErrors into ClassFormatErrors."""

    def __init__(self, content: bytes) -> None:
        self.content: Final = content
        self.offsets: Final = [0]  # of each constant's tag; 0 where there is none
        count = content[8] << 8 | content[9]
        at = 10
        while len(self.offsets) < count:
            tag = content[at]
            size = _CONSTANT_SIZES[tag]
            if size == 0:
                raise ClassFormatError(f"bad constant pool tag: {tag} at {at}")
            self.offsets.append(at)
            if tag == 1:
                size += content[at + 1] << 8 | content[at + 2]
            elif size == 8:
                self.offsets.append(0)
            at += 1 + size
        self.at = at
        self.texts: Final[list[str | None]] = [None] * len(self.offsets)

    def u1(self) -> int:
        self.at += 1
        return self.content[self.at - 1]

    def u2(self) -> int:
        self.at += 2
        return self.u2_at(self.at - 2)

    def u2_at(self, at: int) -> int:
        return self.content[at] << 8 | self.content[at + 1]

    def take(self, size: int) -> bytes:
        self.at += size
        return self.content[self.at - size : self.at]

    def attribute_end(self) -> int:
        """Reads an attribute's length."""
        size = self.u2() << 16
        size |= self.u2()
        if self.at + size > len(self.content):
            raise ClassFormatError(f"class file truncated at offset {len(self.content)}")
        return self.at + size

    def leave(self, end: int) -> None:
        # Were an attribute allowed to run on, a small file could have the same bytes read endlessly.
        if self.at > end:
            raise ClassFormatError(f"attribute longer than its stated length at {end}")
        self.at = end

    def text(self, index: int) -> str:
        """Index 0 gives the empty string."""
        found = self.texts[index]
        if found is None:
            at = self.offsets[index]
            if index == 0:
                return ""
            if self.content[at] != 1:
                raise ClassFormatError(f"unexpected constant pool tag: {self.content[at]} at {at}")
            found = self.texts[index] = decode_modified(self.content[at + 3 : at + 3 + self.u2_at(at + 1)])
        return found

    def name(self) -> str:
        """Reads a reference to a class, a module or a package."""
        index = self.u2()
        at = self.offsets[index]
        if index and self.content[at] not in (7, 19, 20):
            raise ClassFormatError(f"unexpected constant pool tag: {self.content[at]} at {at}")
        return self.text(self.u2_at(at + 1)) if index else ""

    def names(self) -> tuple[str, ...]:
        return tuple([self.name() for _ in range(self.u2())])

    def constant(self, tag: str) -> Constant:
        """Reads a reference to a constant of the type that the descriptor letter `tag` names."""
        at = self.offsets[self.u2()]
        kind = self.content[at]
        if kind == 8 and tag == "L":
            return Constant("s", self.text(self.u2_at(at + 1)))
        if kind not in _NUMBERS or _NUMBERS[kind][0] != ("I" if tag in ("B", "C", "S", "Z") else tag):
            raise ClassFormatError(f"unexpected constant pool tag: {kind} at {at}")
        return Constant(tag, struct.unpack_from(_NUMBERS[kind][1], self.content, at + 1)[0])

    def class_file(self, members: bool) -> ClassFile:
        flags = self.u2()
        result = ClassFile(self.u2_at(6), self.u2_at(4), flags, self.name())
        result.superclass = self.name()
        result.interfaces = self.names()
        if members:
            result.fields = [self.member(self.u2()) for _ in range(self.u2())]
            result.methods = [self.member(self.u2()) for _ in range(self.u2())]
        else:
            self.skip_members()
            self.skip_members()
        for _ in range(self.u2()):
            attribute = self.text(self.u2())
            end = self.attribute_end()
            self.class_attribute(attribute, result)
            self.leave(end)
        return result

    def skip_members(self) -> None:
        for _ in range(self.u2()):
            self.at += 6
            for _ in range(self.u2()):
                self.at += 2
                self.at = self.attribute_end()

    def class_attribute(self, attribute: str, result: ClassFile) -> None:
        if attribute == "InnerClasses":
            for _ in range(self.u2()):
                name, outer = self.name(), self.name()
                result.inner_classes.append(model.InnerClass(name, outer, self.text(self.u2()), self.u2()))
        elif attribute == "NestHost":
            result.nest_host = self.name()
        elif attribute == "NestMembers":
            result.nest_members = self.names()
        elif attribute == "PermittedSubclasses":
            result.permitted = self.names()
        elif attribute == "Record":
            result.components = [self.member(0) for _ in range(self.u2())]
        elif attribute == "Module":
            result.module = self.module()
        elif attribute == "ModulePackages":
            result.module_packages = self.names()
        elif attribute == "ModuleResolution":
            result.module_resolution = self.u2()
        else:
            self.shared_attribute(attribute, result)

    def module(self) -> model.ModuleInfo:
        module = model.ModuleInfo(self.name(), self.u2(), self.text(self.u2()))
        for _ in range(self.u2()):
            module.requires.append(Directive(self.name(), self.u2(), (), self.text(self.u2())))
        for directives in (module.exports, module.opens):
            for _ in range(self.u2()):
                directives.append(Directive(self.name(), self.u2(), self.names()))
        module.uses.extend(self.names())
        for _ in range(self.u2()):
            module.provides.append(Directive(self.name(), 0, self.names()))
        return module

    def member(self, flags: int) -> Member:
        member = Member(flags, self.text(self.u2()), self.text(self.u2()))
        for _ in range(self.u2()):
            attribute = self.text(self.u2())
            end = self.attribute_end()
            if attribute == "Code":
                self.debug_names(member)
            elif attribute == "ConstantValue":
                member.constant = self.constant(member.descriptor[:1])
            elif attribute == "Exceptions":
                member.exceptions = self.names()
            elif attribute == "AnnotationDefault":
                member.default = self.value(0)
            elif attribute == "MethodParameters":
                member.parameters = tuple([(self.text(self.u2()), self.u2()) for _ in range(self.u1())])
            elif attribute in ("RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"):
                earlier = member.parameter_annotations
                found = [self.annotations("Visible" in attribute) for _ in range(self.u1())]
                found += [()] * (len(earlier) - len(found))
                for index, others in enumerate(earlier):
                    found[index] = others + found[index]
                member.parameter_annotations = tuple(found)
            else:
                self.shared_attribute(attribute, member)
            self.leave(end)
        return member

    def debug_names(self, method: Member) -> None:
        """Picks the parameters' names out of a Code attribute's LocalVariableTable."""
        if method.descriptor.startswith("()") or method.flags & (flag.PRIVATE | flag.SYNTHETIC):
            return
        self.at += 4
        self.at = self.attribute_end()
        handlers = self.u2()
        self.at += 8 * handlers
        by_slot: dict[int, str] = {}
        for _ in range(self.u2()):
            attribute = self.text(self.u2())
            end = self.attribute_end()
            for _ in range(self.u2() if attribute == "LocalVariableTable" else 0):
                if self.u2_at(self.at) == 0:
                    by_slot[self.u2_at(self.at + 8)] = self.text(self.u2_at(self.at + 4))
                self.at += 10
            self.leave(end)
        if by_slot:
            names: list[str] = []
            slot = 0 if method.flags & flag.STATIC else 1
            for descriptor in parameter_descriptors(method.descriptor):
                names.append(by_slot.get(slot, ""))
                slot += 2 if descriptor in ("J", "D") else 1
            method.debug_names = tuple(names)

    def shared_attribute(self, attribute: str, owner: model.Attributed) -> None:
        if attribute == "Signature":
            owner.signature = self.text(self.u2())
        elif attribute == "Deprecated":
            owner.deprecated = True
        elif attribute in ("RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"):
            owner.annotations += self.annotations("Visible" in attribute)
        elif attribute in ("RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"):
            found: list[model.TypeAnnotation] = []
            for _ in range(self.u2()):
                size = _TARGET_SIZES.get(self.content[self.at])
                if size is None:
                    break  # old compilers left annotations of code here; javac's reader passes over them too
                target = self.take(1 + size)
                path = self.take(2 * self.u1())
                found.append(model.TypeAnnotation(target, path, self.annotation("Visible" in attribute, 0)))
            owner.type_annotations += tuple(found)

    def annotations(self, visible: bool) -> tuple[Annotation, ...]:
        return tuple([self.annotation(visible, 0) for _ in range(self.u2())])

    def annotation(self, visible: bool, depth: int) -> Annotation:
        descriptor = self.text(self.u2())
        elements: dict[str, model.Value] = {}
        for _ in range(self.u2()):
            name = self.text(self.u2())
            elements[name] = self.value(depth + 1)
        return Annotation(descriptor, elements, visible)

    def value(self, depth: int) -> model.Value:
        if depth > MAX_VALUE_NESTING:
            raise ClassFormatError(f"annotation values nested more than {MAX_VALUE_NESTING} levels deep")
        tag = chr(self.u1())
        if tag == "s":
            return Constant(tag, self.text(self.u2()))
        if tag == "e":
            return model.EnumValue(self.text(self.u2()), self.text(self.u2()))
        if tag == "c":
            return model.ClassValue(self.text(self.u2()))
        if tag == "@":
            return self.annotation(True, depth)
        if tag == "[":
            return model.ArrayValue([self.value(depth + 1) for _ in range(self.u2())])
        if tag not in "BCDFIJSZ":
            raise ClassFormatError(f"bad annotation value tag at {self.at - 1}")
        return self.constant(tag)
