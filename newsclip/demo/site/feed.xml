<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel>
<title>The Saltmere Courier</title>
<item><title>The last night of the Saltmere ferry</title><link>/news/last-night-of-the-ferry.html?utm_source=feed</link></item>
<item><title>Library lends out seeds, and gets more back</title><link>/news/library-lends-out-seeds.html?utm_source=feed</link></item>
</channel></rss>
