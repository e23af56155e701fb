"""An xlsx file as the zip of XML parts that it is (ECMA-376).

Spreadsheet libraries rebuild a workbook from what they understand of it, and so lose shapes, charts' details and the
values of formulas. Here a part that is not asked for is copied byte for byte.
"""

import io
import posixpath
from itertools import count
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lxml import etree

from lexstore.errors import LexstoreError

Element = etree._Element
PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
WORKSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
TEXT_FORMAT = "49"
"""The built-in number format `@`."""


def tag_like(element: Element, name: str) -> str:
    """The tag in the element's namespace, which differs between the transitional and the strict format."""
    return etree.QName(etree.QName(element).namespace, name).text


def add_child(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, tag_like(parent, name), attributes)


class Package:
    def __init__(self, content: bytes) -> None:
        self.opened: dict[str, Element] = {}
        try:
            self.archive = ZipFile(io.BytesIO(content))
            (self.book_part,) = self.related("", "officeDocument").values()
        except (BadZipFile, ValueError):
            raise LexstoreError("The workbook is in another format than its name says. Save it as xlsx.") from None
        self.book = self.part(self.book_part)

    def part(self, name: str) -> Element:
        """Its root, whose changes are saved."""
        if name not in self.opened:
            self.opened[name] = etree.fromstring(self.archive.read(name), PARSER)
        return self.opened[name]

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of a kind that `part` refers to, by the ids of the relationships."""
        listing = _relationships(part)
        links = self.part(listing) if listing in self.archive.namelist() else []
        folder = posixpath.dirname(part)
        return {
            link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def tabs(self) -> dict[str, str]:
        """Each worksheet's part, by its name."""
        parts = self.related(self.book_part, "worksheet")
        ids = {tab.get("name", ""): tab.get(_id_attribute(tab)) for tab in self.book.iterfind("{*}sheets/{*}sheet")}
        return {name: parts[link] for name, link in ids.items() if link in parts}

    def add_tab(self, name: str) -> None:
        folder, taken = posixpath.dirname(self.book_part), set(self.archive.namelist())
        targets = (f"worksheets/sheet{number}.xml" for number in count(1))
        target = next(target for target in targets if posixpath.join(folder, target) not in taken)
        part = posixpath.join(folder, target)
        empty = f'<worksheet xmlns="{etree.QName(self.book).namespace}"><sheetData/></worksheet>'
        self.opened[part] = etree.fromstring(empty)
        add_child(self.part("[Content_Types].xml"), "Override", PartName=f"/{part}", ContentType=WORKSHEET_TYPE)
        tabs = self.book.findall("{*}sheets/{*}sheet")
        id_attribute, links = _id_attribute(tabs[0]), self.part(_relationships(self.book_part))
        link = next(link for number in count(1) if (link := f"rId{number}") not in {one.get("Id") for one in links})
        add_child(
            links, "Relationship", Id=link, Type=f"{etree.QName(id_attribute).namespace}/worksheet", Target=target
        )
        number = max(int(tab.get("sheetId", 0)) for tab in tabs) + 1
        tabs[-1].addnext(etree.Element(tabs[0].tag, {"name": name, "sheetId": str(number), id_attribute: link}))

    def text_style(self) -> str | None:
        """The number of a plain style in which what is typed stays text."""
        for part in self.related(self.book_part, "styles").values():
            for styles in self.part(part).iterfind("{*}cellXfs"):
                plain = {"numFmtId": TEXT_FORMAT, "fontId": "0", "fillId": "0", "borderId": "0"}
                for number, style in enumerate(styles):
                    if all(style.get(name) == value for name, value in plain.items()):
                        return str(number)
                add_child(styles, "xf", **plain, applyNumberFormat="1")
                styles.set("count", str(len(styles)))
                return str(len(styles) - 1)
        return None

    def recalculate_when_opened(self) -> None:
        """Formulas keep their saved values, which may be of cells that have now changed.

        Excel recalculates what an older engine saved, and LibreOffice what an unknown program saved.
        """
        for calculation in self.book.iterfind("{*}calcPr"):
            calculation.set("calcId", "0")
        for version in self.book.findall("{*}fileVersion"):
            self.book.remove(version)
        for part in self.related("", "extended-properties").values():
            for application in self.part(part).iterfind("{*}Application"):
                application.text = "lexstore"

    def content(self) -> bytes:
        file = io.BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name in dict.fromkeys([*self.archive.namelist(), *self.opened]):
                if name in self.opened:
                    written = etree.tostring(self.opened[name], xml_declaration=True, encoding="UTF-8", standalone=True)
                else:
                    written = self.archive.read(name)
                archive.writestr(name, written)
        return file.getvalue()


def _relationships(part: str) -> str:
    return posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")


def _id_attribute(tab: Element) -> str:
    return next(str(name) for name in tab.attrib if str(name).endswith("}id"))
