"""Notebooks as Jupyter saves them."""

import base64
import json
import struct
import zlib

PLUGINS = ("mkdocs-jupyter", "concepts-notebooks")
PLAIN = {"name": "mkdocs", "highlightjs": False}
BIB = "@article{bpe, author={Ana Pop}, title={Merging}, journal={J}, year={2020}}"


def markdown(text, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(True), **more}


def raw(text, **metadata):
    return {"cell_type": "raw", "metadata": metadata, "source": text}


def code(text, *outputs, **metadata):
    return {"cell_type": "code", "metadata": metadata, "source": text, "outputs": list(outputs), "execution_count": 7}


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def display(data, **metadata):
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def error(name="ValueError", value="bad value"):
    traceback = [
        "\x1b[31mTraceback\x1b[39m in /home/ana/secret.py",
        "\x1b[36mCell\x1b[39m In[1], line 2",
        f"{name}: {value}",
    ]
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": traceback}


def notebook(*cells, **metadata):
    metadata = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}, **metadata}
    content = {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(content, indent=1)


def png(shade=0, width=40, height=20):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + bytes([shade]) * width) * height))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def image(shade=0, **size):
    return {"image/png": base64.encodebytes(png(shade, **size)).decode()}


def configure(project, *others, theme=PLAIN, settings=None, **options):
    """A site with a home page. `options` are mkdocs-jupyter's."""
    project.write("docs/index.md", "# Home")
    project.configure({"mkdocs-jupyter": options}, "concepts-notebooks", *others, theme=theme, **(settings or {}))


def content(built, path="nb/index.html"):
    return built.html(path).css_first("article, [role=main]")


def texts(node, selector):
    return [found.text() for found in node.css(selector)]


def published(built, page, address):
    """The bytes that an address on a page leads to."""
    return ((built.site / page).parent / address).resolve().read_bytes()


def holding(built, secret):
    secret = secret if isinstance(secret, bytes) else secret.encode()
    return [name for name, data in built.files().items() if secret in data or secret in name.encode()]
