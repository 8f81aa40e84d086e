"""Sets the environment of the tests and of all that they start. pytest loads it before NumPy or the project."""

import gc
import os
import sys

# A developer's own settings would point the tests at a real library and its database.
for name in [name for name in os.environ if name.startswith("UNDERCROFT_")]:
    del os.environ[name]
os.environ["UNDERCROFT_PLUGINS"] = "none"

# Without bytecode on disk, each of the hundreds of processes that the tests start would compile the project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# Nothing here multiplies matrices, and OpenBLAS's idle threads spin for a tenth of a second in each new process.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# A worker keeps many libraries alive, and the default threshold has it look through them all too often.
gc.set_threshold(50_000, 20, 100)
