<?php
// Loads Debian's WordPress with the database and address in the environment, so that
// nothing under /etc is read or written.
define('ABSPATH', getenv('SITE_SOFTWARE') . '/');
define('DB_HOST', 'localhost:' . getenv('SITE_FOLDER') . '/db.sock');
define('DB_NAME', 'news');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('SITE_ORIGIN'));
define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
$now = (int) file_get_contents(getenv('SITE_FOLDER') . '/clock');

require ABSPATH . 'wp-includes/plugin.php';
add_filter('got_url_rewrite', fn() => true);
add_filter('pre_wp_mail', fn() => true);
add_filter('pre_http_request', fn() => new WP_Error('offline', 'No requests go out.'));
require ABSPATH . 'wp-settings.php';
