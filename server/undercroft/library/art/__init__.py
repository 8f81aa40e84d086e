"""The library's tileset, judged without decoding its pixels."""
