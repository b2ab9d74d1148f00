"""From feeds, sitemaps and listings to the URLs that are worth a visit."""
