"""A Document as a flat row for a search engine."""

import hashlib
from dataclasses import dataclass

from ..notebook.model import Document
from .as_json import encode
from .content import Format, content
from .fields import Fields, fields, values_of

COLUMNS = (
    "text",
    "Content-Type",
    "Content-Length",
    "X-TIKA:Parsed-By",
    "X-TIKA:digest:SHA256",
    "resourceName",
    "dc:title",
    "dc:creator",
    "dcterms:modified",
    "jupyter:kernel",
    "jupyter:language",
    "jupyter:nbformat",
    "jupyter:status",
    "X-TIKA:EXCEPTION:warn",
    "X-TIKA:EXCEPTION:container_exception",
)
RESERVED_FIELDS = ("id", "tika", "tika-key")
_FOLDED_CHARACTERS = 4096
_MAX_ID_BYTES = 512


@dataclass(frozen=True, kw_only=True)
class RowLayout:
    format: Format = "text"
    # (column, field name); a column may go to several fields, and a field take several columns.
    mapping: tuple[tuple[str, str], ...] = ()
    only_mapped: bool = False
    fold: bool = False
    bulk: bool = False
    bulk_index: str | None = None

    def lines(self, document: Document) -> bytes:
        row = encode(self._row(document)) + b"\n"
        if not self.bulk:
            return row
        key = (document.path or "").encode()
        target = {"_id": key.decode() if len(key) <= _MAX_ID_BYTES else hashlib.sha256(key).hexdigest()}
        if self.bulk_index:
            target["_index"] = self.bulk_index
        return encode({"index": target}) + b"\n" + row

    def _row(self, document: Document) -> Fields:
        metadata = {**fields(document), "jupyter:status": document.status}
        if document.origin.sha256:
            metadata["X-TIKA:digest:SHA256"] = document.origin.sha256
        text = content(document, self.format)
        body: Fields = {} if text is None else {"text": text}
        columns = metadata | body
        mapped = {column for column, _ in self.mapping}
        kept = body if self.fold or self.only_mapped else columns
        row: Fields = {"id": document.path or ""}
        row |= {column: value for column, value in kept.items() if column not in mapped}
        for column, name in dict.fromkeys(self.mapping):
            if column in columns:
                value = columns[column]
                row[name] = values_of(row[name]) + values_of(value) if name in row else value
        if self.fold:
            row["tika"] = [
                f"{key}: {text}"[:_FOLDED_CHARACTERS]
                for key, value in metadata.items()
                for text in values_of(value)
            ]
            row["tika-key"] = list(metadata)
        return row
