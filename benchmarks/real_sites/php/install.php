<?php
// Installs WordPress, without its sample content. No address tells a post's date.
define('WP_INSTALLING', true);
require __DIR__ . '/load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$site = wp_install('The Post', 'desk', 'desk@post.example', true);
wp_update_user(['ID' => $site['user_id'], 'display_name' => 'Odile Farrant']);
foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $sample) {
    wp_delete_post($sample->ID, true);
}
update_option('permalink_structure', '/%postname%/');
delete_option('rewrite_rules');
