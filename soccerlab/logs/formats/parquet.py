"""The tracking table as Parquet. It needs pyarrow, which is an extra."""

from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from soccerlab.extras import require_extra
from soccerlab.logs import limits
from soccerlab.logs.formats.tracking_table import ABOUT, TEXT_COLUMNS, TableReader
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import Recording

if TYPE_CHECKING:
    import pandas as pd

_BATCH = 4096  # rows


def _pyarrow() -> ModuleType:
    require_extra("parquet")
    import pyarrow.parquet

    return pyarrow


def write(table: "pd.DataFrame", path: Path, about: str | None = None) -> None:
    pyarrow = _pyarrow()
    stored = pyarrow.Table.from_pandas(table, preserve_index=False)
    if about:
        # In every row too, where it takes no room and outlasts any filter.
        rows = pyarrow.DictionaryArray.from_arrays(np.zeros(len(table), np.int8), [about])
        stored = stored.append_column(ABOUT, rows)
        stored = stored.replace_schema_metadata(stored.schema.metadata | {ABOUT: about})
    with path.open("wb") as file:
        pyarrow.parquet.write_table(stored, file, compression="zstd", write_page_checksum=True)


def read(path: Path, recording: Recording) -> None:
    pyarrow = _pyarrow()
    recording.unit = "row"
    try:
        with path.open("rb") as file:
            layout = pyarrow.parquet.read_metadata(file)
            table = TableReader(layout.schema.names, recording)
            size = sum(layout.row_group(group).total_byte_size for group in range(layout.num_row_groups))
            limits.check_size(layout.num_rows, size)
            if about := (layout.metadata or {}).get(ABOUT.encode()):
                table.read_about(about, 0)
            # As dictionaries, a text that fills many rows is held once.
            words = [*TEXT_COLUMNS, *({ABOUT} & set(layout.schema.names))]
            stored = pyarrow.parquet.ParquetFile(file, read_dictionary=words, page_checksum_verification=True)
            numeric = table.numeric + table.counter
            for batch in stored.iter_batches(_BATCH, columns=[*numeric, *words], use_threads=False):
                numbers = [batch[name].cast("float64").to_numpy(zero_copy_only=False) for name in numeric]
                texts = {name: _texts(batch[name]) for name in words}
                places = range(recording.frames + 1, recording.frames + 1 + len(batch))
                for about in set(texts.pop(ABOUT, ())) - {""}:
                    table.read_about(about, places[0])
                table.add(np.array(numbers).T, texts, places)
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError, LookupError) as error:
        raise LogError(f"the Parquet file is damaged or cut short ({error})") from error


def _texts(column: Any) -> np.ndarray:
    column = column.dictionary_encode()
    words = np.array([*map(str, column.dictionary.to_pylist()), ""], object)
    return words[column.indices.cast("int64").fill_null(-1).to_numpy()]
