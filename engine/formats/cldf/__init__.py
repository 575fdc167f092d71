"""CLDF wordlists, read and written so that every cell comes back.

The reader keeps in `Wordlist.origin["cldf"]` whatever the wordlist has no field for:

- `metadata`: the description of the tables, as JSON text.
- `carried`: for each table, the rows that became no part of the wordlist, with their positions.
- `spellings`: each cell that the writer would spell otherwise, beside the writer's spelling. The source's is given
  back for as long as the writer's stays the same, which is until someone edits the value.
"""
