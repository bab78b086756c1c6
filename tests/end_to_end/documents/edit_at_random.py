"""Usage: edit_at_random.py SEED COUNT FILE FOLDER

Writes COUNT copies of an office file or a PDF into FOLDER, each with one random edit, and prints
each copy's name and its edit. It knows nothing of what sitekeep compares.
"""

import pathlib
import random
import re
import sys
import zipfile
import zlib
from xml.dom import minidom

# Formats that a sample may lack, by the element that takes them.
NEW_CHILDREN = {
    "w:rPr": ["w:strike", "w:vanish", "w:b", "w:caps", "w:outline", "w:shadow", "w:emboss"],
    "w:pPr": ["w:pageBreakBefore", "w:bidi"],
    "w:r": ["w:br", "w:tab", "w:noBreakHyphen"],
    "font": ["strike", "b", "i", "u"],
}
NEW_ATTRIBUTES = {
    "row": [("hidden", "1")],
    "col": [("hidden", "1")],
    "xf": [("numFmtId", "9"), ("numFmtId", "14")],
    "p:sld": [("show", "0")],
    "a:rPr": [("strike", "sngStrike"), ("baseline", "30000"), ("spc", "600")],
    "table:table-row": [("table:visibility", "collapse")],
    "style:text-properties": [("text:display", "none"), ("fo:color", "#ffffff")],
}


def change_text(dice, elements):
    texts = [node for each in elements for node in each.childNodes
             if node.nodeType == node.TEXT_NODE and node.data.strip()]
    node = dice.choice(texts)
    at = dice.randrange(len(node.data))
    node.data = node.data[:at] + dice.choice(["7", "", " ", "-"]) + node.data[at + 1:]
    return f"the text of {node.parentNode.tagName} is now {node.data[:40]!r}"


def change_attribute(dice, elements):
    found = [(each, *pair) for each in elements[1:] for pair in each.attributes.items()]
    element, name, value = dice.choice(found)
    others = sorted({other for _, key, other in found if key == name} - {value})
    if value in ("true", "false"):
        others.append("true" if value == "false" else "false")
    elif re.fullmatch("(#|FF)?[0-9A-Fa-f]{6}", value):
        others.append(value[:-6] + "CC2200")
    else:
        others.append(re.sub(r"\d+", lambda digits: str(int(digits[0]) * 2 + 1), value, count=1))
    element.setAttribute(name, dice.choice(others))
    return f"{element.tagName}@{name} went from {value} to {element.getAttribute(name)}"


def remove_element(dice, elements):
    element = dice.choice(elements[1:])
    parent = element.parentNode
    parent.removeChild(element)
    return f"{parent.tagName}/{element.tagName} was removed"


def repeat_element(dice, elements):
    element = dice.choice(elements[1:])
    element.parentNode.insertBefore(element.cloneNode(True), element)
    return f"{element.parentNode.tagName}/{element.tagName} was repeated"


def add_format(dice, elements):
    element = dice.choice([each for each in elements
                           if each.tagName in NEW_CHILDREN or each.tagName in NEW_ATTRIBUTES])
    if element.tagName in NEW_CHILDREN:
        added = dice.choice(NEW_CHILDREN[element.tagName])
        element.appendChild(element.ownerDocument.createElement(added))
    else:
        added = dice.choice(NEW_ATTRIBUTES[element.tagName])
        element.setAttribute(*added)
    return f"{element.tagName} got {added}"


def edit_office_file(dice, source, target):
    with zipfile.ZipFile(source) as package:
        members = {name: package.read(name) for name in package.namelist()}
    names = [name for name in members if name.endswith(".xml") and members[name]]
    # Most edits to the other parts do not show in print.
    weights = [15 if re.search(r"(document|content|sheet\d|slide\d)\.xml", name) else 1
               for name in names]
    name = dice.choices(names, weights)[0]
    tree = minidom.parseString(members[name])
    edit = dice.choice([change_text, change_attribute, change_attribute, remove_element,
                        repeat_element, add_format])
    description = edit(dice, tree.getElementsByTagName("*"))
    members[name] = tree.toxml(encoding="UTF-8")
    with zipfile.ZipFile(target, "w") as package:
        for member, data in members.items():
            package.writestr(member, data)
    return f"{name}: {description}"


def edit_pdf(dice, source, target):
    """Changes one number in a page's commands, and appends that as an update (ISO 32000, 7.5.6)."""
    pdf = source.read_bytes()
    number = dice.choice(re.findall(rb"/Contents\s*\[?\s*(\d+) 0 R", pdf))
    head = re.search(rb"(?s)\s%s 0 obj(.*?)stream\r?\n" % number, pdf)
    commands = pdf[head.end():pdf.index(b"endstream", head.end())]
    if b"FlateDecode" in head[1]:
        commands = zlib.decompressobj().decompress(commands)
    old = dice.choice(list(re.finditer(rb"\d+", commands)))
    new = b"%d" % (int(old[0]) + dice.choice([1, 5, 40]))
    commands = commands[:old.start()] + new + commands[old.end():]
    trailer = b" ".join(re.findall(pattern, pdf)[-1]
                        for pattern in (rb"/Size \d+", rb"/Root \d+ 0 R"))
    trailer += b"".join(re.findall(rb"/Info \d+ 0 R", pdf)[-1:])
    previous = re.findall(rb"startxref\s+(\d+)", pdf)[-1]
    stream = b"\n%s 0 obj<</Length %d>>stream\n%s\nendstream endobj\n" % (
        number, len(commands), commands)
    table = b"xref\n%s 1\n%010d 00000 n \ntrailer<<%s/Prev %s>>\nstartxref\n%d\n%%%%EOF\n" % (
        number, len(pdf) + 1, trailer, previous, len(pdf) + len(stream))
    target.write_bytes(pdf + stream + table)
    return f"{old[0].decode()} became {new.decode()} in object {number.decode()}"


def main(seed, count, file, folder):
    source = pathlib.Path(file)
    dice = random.Random(seed + source.name)
    edit = edit_pdf if source.suffix == ".pdf" else edit_office_file
    made = 0
    for _ in range(20 * int(count)):
        target = pathlib.Path(folder) / f"{made}-{source.name}"
        try:
            print(target.name, edit(dice, source, target))
        except IndexError:  # The part has nothing that this kind of edit could change.
            continue
        made += 1
        if made == int(count):
            return
    sys.exit(f"{file} could not be edited")


if __name__ == "__main__":
    main(*sys.argv[1:])
