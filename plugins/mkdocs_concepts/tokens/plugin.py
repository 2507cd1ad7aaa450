"""The concepts-tokens plugin."""

from __future__ import annotations

from mkdocs.config import config_options
from mkdocs.config.base import Config

from mkdocs_concepts import assets
from mkdocs_concepts.plugin import ConceptsPlugin
from mkdocs_concepts.site import Site
from mkdocs_concepts.tokens.catalogue import Catalogue


class TokensConfig(Config):
    default = config_options.Type(str, default="gpt2")
    lock = config_options.Type(str, default="tokens.lock")
    vocab_dir = config_options.Type(str, default="vocab")
    tokenizers = config_options.Type(dict, default={})


class TokensPlugin(ConceptsPlugin[TokensConfig]):
    catalogue: Catalogue
    freezing = False
    """Set by `concepts freeze`, to have each page record the results that belong in the lock file."""

    def configure(self, site: Site) -> None:
        options = {name: self.config[name] for name in ("default", "lock", "vocab_dir", "tokenizers")}
        self.catalogue = Catalogue(site.root, **options)
        self.catalogue.check()
        site.add_extension("pymdownx.superfences")
        site.add_extension("mkdocs_concepts.tokens.extension", root=str(site.root), freezing=self.freezing, **options)
        site.add_assets(assets.of_feature("tokens"))
        site.fingerprints["vocabulary"] = self.catalogue.fingerprint
        site.watched.add(self.catalogue.vocab_folder / "*.tiktoken")
