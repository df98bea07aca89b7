"""One module a log format. Each has `read(chunks, recording)`; `detect` tells which one a file needs."""
