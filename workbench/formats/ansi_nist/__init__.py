"""Read ANSI/NIST-ITL transactions: images of types 4, 13 and 14, and the minutiae of type 9."""

import struct
from dataclasses import replace

from workbench.formats.ansi_nist.minutiae import has_minutiae, minutiae_of, scale_of
from workbench.formats.ansi_nist.records import IMAGE_FIELD, Record, records
from workbench.formats.embedded import embedded_image
from workbench.formats.entries import Entry, Listing, stated, template_entry
from workbench.formats.positions import label_of
from workbench.prints import WORKING_PPI, Print

_NAMES = {
    2: "descriptive text",
    7: "user-defined image",
    8: "signature",
    9: "no minutiae in the standard, M1 or EFS fields",
    10: "photograph",
    13: "no image",
    14: "no image",
    15: "palm",
    17: "iris",
    18: "DNA",
    19: "sole",
}
_TYPE_4 = struct.Struct(">BB5x?HHx")


def listing(data: bytes) -> Listing:
    header, *others = records(data)
    markups = [record for record in others if record.type == 9 and has_minutiae(record)]
    found = Listing([])
    for record in others:
        if record.type in (4, 13, 14) and record.fields.get(IMAGE_FIELD):
            image = _type_4(record, header) if record.type == 4 else _tagged_image(record)
            markup = next((markup for markup in markups if markup.idc == record.idc), None)
            if markup:
                markups.remove(markup)
            found.entries.append(_marked(image, markup) if markup else image)
        elif not (record.type == 9 and has_minutiae(record)):
            found.skipped.append(f"a type-{record.type} record ({_NAMES.get(record.type, 'not handled')})")
        if record.type == 2:
            found.text.update(
                {f"2.{number:03}": record.text(number) for number in record.fields if number > 2}
            )
    found.entries.extend(map(_template, markups))
    return found


def _type_4(record: Record, header: Record) -> Entry:
    body = record.fields[IMAGE_FIELD]
    impression, position, native, width, height = _TYPE_4.unpack_from(body)
    ppi = 25.4 * float(header.text(12) or 0) if native else WORKING_PPI
    label = label_of(position, impression)
    return embedded_image(body[_TYPE_4.size :], width, height, label=label, **stated(ppi, ppi))


def _tagged_image(record: Record) -> Entry:
    label = label_of(record.number(13), 4 if record.type == 13 else record.number(3))
    size = record.number(6), record.number(7)
    return embedded_image(record.fields[IMAGE_FIELD], *size, label=label, **stated(*scale_of(record, 8)))


def _marked(image: Entry, markup: Record) -> Entry:
    def decode() -> Print:
        found = image.decode()
        ppi = found.ppi or stated(*scale_of(markup, 130)).get("ppi", WORKING_PPI)
        return replace(found, minutiae=minutiae_of(markup, (ppi, found.ppi_y or ppi), found.height))

    return replace(image, decode=decode)


def _template(markup: Record) -> Entry:
    minutiae = minutiae_of(markup, (WORKING_PPI, WORKING_PPI), None)
    label = label_of(markup.number(134) or markup.number(6), markup.number(3))
    return template_entry(minutiae, 0, 0, label=label, **stated(WORKING_PPI, WORKING_PPI))
