from tests.support.arxiv import BPE, Reply


def test_serve_does_not_wait_for_arxiv(site, arxiv):
    arxiv.outage = Reply(manner="stall")
    site.write("docs/index.md", "See arXiv:1508.07909")
    with site.serve() as server:
        server.wait_until(lambda: arxiv.requests)
        site.write("docs/index.md", "Edited arXiv:1508.07909")
        assert 'data-arxiv-status="unchecked"' in server.wait_for("Edited")
        assert "not checked against arXiv" not in server.log  # The request has not been given up yet.


def test_an_answer_reaches_the_page_and_is_not_asked_for_again(site, arxiv):
    arxiv.add(*BPE)
    site.write("docs/index.md", "See arXiv:1508.07909 arXiv:1508.00001")
    with site.serve() as server:
        assert 'data-arxiv-status="not-found"' in server.wait_for('data-arxiv-status="found"')
        written = (site.root / "bib/arxiv.lock").stat().st_mtime_ns
        site.write("docs/index.md", "Edited arXiv:1508.07909 arXiv:1508.00001")
        server.wait_for("Edited")
    assert len(arxiv.asked) == 1
    assert (site.root / "bib/arxiv.lock").stat().st_mtime_ns == written
