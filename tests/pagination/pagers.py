"""One story of three pages under each kind of pager, as paths and their markup."""

from newsroom import paragraphs, story


def texts(name):
    return [paragraphs(f"{name}/{number}") for number in (1, 2, 3)]


def whole(name):
    return "\n\n".join(paragraph for text in texts(name) for paragraph in text)


def link(href, text):
    return f'<a href="{href}">{text}</a>'


def row(paths, at, labels=(1, 2, 3)):
    cells = (
        f"<b>{label}</b>" if n == at else link(path, label)
        for n, (path, label) in enumerate(zip(paths, labels, strict=True))
    )
    return f"<div>{' '.join(cells)}</div>"


def stepper(
    counter, back="Previous", onward="Next", box="<div>{}</div>", labels=(1, 2, 3)
):
    def pager(paths, at):
        before = link(paths[at - 1], back) if at and back else ""
        after = link(paths[at + 1], onward) if at < 2 else ""
        return box.format(f"{before} <span>{counter.format(labels[at])}</span> {after}")

    return pager


def in_noscript(paths, at):
    return f"<noscript>{row(paths, at)}</noscript>"


def below_tags(paths, at):
    tags = "".join(f"<li>{link(f'/tag/{tag}', tag)}</li>" for tag in "ABCDEFGHIJKL")
    return f"<ul>{tags}</ul>{stepper('Page {} of 3')(paths, at)}"


def menu(paths, at):
    options = (
        f'<option value="{path}"{" selected" * (n == at)}>Page {n + 1}'
        for n, path in enumerate(paths)
    )
    return f"<select>{''.join(options)}</select>"


OFFSETS = ["", "/(offset)/2", "/(offset)/4"]
STARTS = ["", "?start=250", "?start=500"]
SLUGS = ["/first-the-stones", "/then-a-crane-arrives", "/what-it-all-cost"]
BLOCKS = ["", "?page=with:block-5e20a9c4", "?page=with:block-77f1b2aa"]
DOWN = ["", "?page=2", "?page=1"]
KINDS = {
    "offsets-in-a-row": (OFFSETS, row),
    "offsets-by-next": (OFFSETS, stepper("")),
    "large-offsets": (STARTS, stepper("Seite {} von 3", "Zurück", "Weiter")),
    "slides": (SLUGS, stepper("{} / 3")),
    "slides-by-arrows": (SLUGS, stepper("{}/3", "‹", "›")),
    "slides-in-japanese": (SLUGS, stepper("{} / 3", "前へ", "次へ")),
    "slides-by-name": (SLUGS, stepper("{} of 3", "Previous slide", "Next slide")),
    "slides-by-their-bar": (
        SLUGS,
        stepper("{} / 3", box="<p class=slideshow-nav>{}</p>"),
    ),
    "slides-in-a-row": (SLUGS, row),
    "slides-in-the-query": (["", "?slide=2", "?slide=3"], stepper("{} / 3")),
    "live-blog": (BLOCKS, stepper("{} of 3", box="<nav class=pagination>{}</nav>")),
    "live-blog-by-age": (BLOCKS, stepper("{} of 3", "Newer", "Older")),
    "live-blog-in-unknown-words": (BLOCKS, stepper("{}/3", "Nýrri", "Eldri")),
    "addresses-count-down": (DOWN, row),
    "row-counts-down": (DOWN, lambda paths, at: row(paths, at, (3, 2, 1))),
    "counter-counts-down": (DOWN, stepper("Page {} of 3", labels=(3, 2, 1))),
    "slides-by-drawn-arrows": (SLUGS, stepper("{}/3", "<svg></svg>", "<svg></svg>")),
    "cursors": (
        ["", "?from=a8Fz3", "?from=Qk29x"],
        stepper("3ページ中{}ページ目", "新", "古"),
    ),
    "below-tags": (["", "/more", "/end"], below_tags),
    "menu": (["", "?page=2", "?page=3"], menu),
    "noscript": (["", "/2", "/3"], in_noscript),
}


def paged(kind, origin=""):
    endings, pager = KINDS[kind]
    paths = [f"{origin}/news/sea-wall-{kind}{ending}" for ending in endings]
    return {
        path: story(kind, text=texts(kind)[at], below=pager(paths, at))
        for at, path in enumerate(paths)
    }


def opening_and_rest(path, ending, words, cut="…"):
    """An opening that breaks off in its second paragraph, and the whole story."""
    first, second = texts(ending)[0][:2]
    below = f"<p>{link(path + ending, words)}</p>"
    return {
        path: story(ending, text=[first, second[:90] + cut], below=below),
        path + ending: story(ending, text=whole(ending).split("\n\n")),
    }
