"""What a local worker starts with."""

import os

from npn_proofs.guard.processes import local_pool

CACHE = "HYPOTHESIS_STORAGE_DIRECTORY"


def test_hypothesis_keeps_its_cache_in_a_scratch_folder_unless_told_where(tmp_path, monkeypatch):
    monkeypatch.delenv(CACHE, raising=False)
    with local_pool(1) as pool:
        scratch = pool.submit(os.getenv, CACHE).result()
    assert not os.path.exists(scratch)
    monkeypatch.setenv(CACHE, str(tmp_path))
    with local_pool(1) as pool:
        assert pool.submit(os.getenv, CACHE).result() == str(tmp_path)
