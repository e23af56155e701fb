"""Fetches sources that are URLs into the user's cache, once."""

import re
from dataclasses import dataclass
from pathlib import Path

import pooch

from lexstore.cache import cache_folder
from lexstore.errors import SourceError
from lexstore.progress import Progress

WEB_PAGE = re.compile(
    rb"(?is)(\xef\xbb\xbf)?(\s|<\?xml.*?\?>|<!--.*?-->)*+<(!doctype html|html|head|body|script|meta)[\s>]"
)


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch drives."""

    stage: str
    progress: Progress
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        done = min(self.received / self.total, 1) if self.total else None
        self.progress(self.stage, done, f"{self.received / 1e6:,.0f} MB")

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def download(url: str, sha256: str | None, progress: Progress) -> Path:
    # The second try replaces a page that was cached earlier, or that the server sent only once.
    for _ in range(2):
        file = _retrieve(url, sha256, progress)
        with file.open("rb") as content:
            if sha256 or not WEB_PAGE.match(content.read(4096)):
                return file
        file.unlink()
    advice = "Try again later, or download the file in a browser and name it in the manifest."
    raise SourceError(url, f"the server sent a web page in place of the file. {advice}")


def _retrieve(url: str, sha256: str | None, progress: Progress) -> Path:
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(_Bar(f"Downloading {url}", progress), chunk_size=1 << 20)
    try:
        return Path(pooch.retrieve(url, sha256 and sha256.lower(), path=cache_folder(), downloader=downloader))
    except OSError as error:
        raise SourceError(url, f"the download failed ({error}).") from error
    except ValueError as error:
        raise SourceError(url, str(error)) from error
