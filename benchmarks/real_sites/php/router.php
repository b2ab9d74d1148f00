<?php
// For `php -S`: notes each request, and gives it to WordPress as index.php would.
file_put_contents(getenv('SITE_FOLDER') . '/requests', "$_SERVER[REQUEST_URI]\n", FILE_APPEND);
$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
unset($_SERVER['PATH_INFO']);
define('WP_USE_THEMES', true);
require __DIR__ . '/load.php';
header('Date: ' . gmdate(DATE_RFC7231, $now));
wp();
require ABSPATH . WPINC . '/template-loader.php';
