"""`list`, against the bundle tables as Python and LLVM read them."""

import support
from support import rows


class RealLibrary(support.TestCase):
    def test_rows_address_the_objects(self):
        data = support.rocrand().read_bytes()
        listed = rows("list", support.rocrand())
        self.assertEqual([row["target"] for row in listed], list(support.rocrand_objects()))
        for row, path in zip(listed, support.rocrand_objects().values()):
            self.assertEqual(data[row["offset"]:row["offset"] + row["size"]], path.read_bytes())
