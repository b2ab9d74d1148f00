"""Where stories are found: feeds, sitemaps, links and the sites file."""
