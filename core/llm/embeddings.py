"""Sentence vectors from a small local model, which the `embeddings` extra makes available."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import closing

# Both libraries report their use to their makers unless told otherwise before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import disable_progress_bars
from tokenizers import Tokenizer

from .. import paths
from ..database import Database
from ..errors import LearnError, NetworkError, explain
from ..text import one_line, shorten, valid_unicode

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_SIZE = 384
_SCHEMA = "CREATE TABLE vectors (key BLOB PRIMARY KEY, vector BLOB);"


class Embedder:
    """Loading it downloads the model, 23 MB, the first time."""

    def __init__(self) -> None:
        tokenizer, network = map(_fetch, _FILES)
        # Neither library has an error class of its own below Exception.
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer)
            self._network = onnxruntime.InferenceSession(
                network, providers=["CPUExecutionProvider"]
            )
        except Exception as error:
            folder = paths.with_tilde(os.path.dirname(tokenizer))
            raise LearnError(f"the embedding model is damaged: delete {folder}") from error
        self._tokenizer.no_padding()

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """One row of unit length for each text."""
        keys = [hashlib.sha256(valid_unicode(text).encode()).digest()[:16] for text in texts]
        stored = _read_cache()
        fresh = {
            key: self._embed(text)
            for key, text in dict(zip(keys, texts, strict=True)).items()
            if key not in stored
        }
        if fresh:
            _write_cache(fresh)
        stored |= fresh
        return np.frombuffer(b"".join(stored[key] for key in keys), np.float32).reshape(-1, _SIZE)

    def _embed(self, text: str) -> bytes:
        # One at a time: in a quantized model a vector would depend on the rest of its batch.
        ids = np.array([self._tokenizer.encode(valid_unicode(text)).ids], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = np.asarray(self._network.run(None, feed)[0])[0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float32).tobytes()


def is_downloaded() -> bool:
    return all(isinstance(try_to_load_from_cache(MODEL, name), str) for name in _FILES)


def _fetch(name: str) -> str:
    cached = try_to_load_from_cache(MODEL, name)
    if isinstance(cached, str):
        return cached
    disable_progress_bars()  # they would draw over the app
    try:
        return hf_hub_download(MODEL, name, token=False)
    except Exception as error:  # the hub lets its HTTP library's errors through
        reason = shorten(one_line(explain(error)), 120)
        raise NetworkError(f"the embedding model could not be downloaded ({reason})") from error


def _cache() -> Database:
    """One that cannot be read or written costs only time."""
    path = os.path.join(paths.cache_dir(), "vectors-minilm-l6-q8.sqlite")
    return Database(path, _SCHEMA, wait=5)


def _read_cache() -> dict[bytes, bytes]:
    query = "SELECT key, vector FROM vectors WHERE length(vector) = ?"
    with closing(_cache()) as cache:
        return cache.tolerating(lambda: dict(cache.db.execute(query, (_SIZE * 4,))), {})


def _write_cache(vectors: dict[bytes, bytes]) -> None:
    def write() -> None:
        with cache.writing() as db:
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())

    with closing(_cache()) as cache:
        cache.tolerating(write)
