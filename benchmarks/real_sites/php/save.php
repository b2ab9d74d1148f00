<?php
// Reads a theme and posts as JSON, and saves them with WordPress's own functions.
require __DIR__ . '/load.php';
require ABSPATH . 'wp-admin/includes/taxonomy.php';

$order = json_decode(stream_get_contents(STDIN), true);
wp_set_current_user(1);
if (get_stylesheet() !== $order['theme']) {
    switch_theme($order['theme']);
}
// WordPress would stamp a change with the real time.
add_filter('wp_insert_post_data', function ($data) use (&$post) {
    $data['post_modified'] = $data['post_modified_gmt'] = gmdate('Y-m-d H:i:s', $post['modified']);
    return $data;
});
foreach ($order['posts'] as $post) {
    if ($post['is_trashed']) {
        wp_trash_post($post['number']);
        continue;
    }
    $saved = wp_insert_post(wp_slash([
        get_post($post['number']) ? 'ID' : 'import_id' => $post['number'],
        'post_status' => 'publish',
        'post_title' => $post['title'],
        'post_name' => $post['slug'],
        'post_content' => $post['content'],
        'post_date' => gmdate('Y-m-d H:i:s', $post['published']),
        'post_category' => [wp_create_category($post['category'])],
        'tags_input' => $post['tags'],
        'comment_status' => 'open',
    ]), true);
    if ($saved !== $post['number']) {
        fwrite(STDERR, "Post $post[number] was not saved: " . print_r($saved, true));
        exit(1);
    }
    if ($post['comment'] && !get_comments_number($saved)) {
        wp_insert_comment([
            'comment_post_ID' => $saved,
            'comment_author' => 'A reader',
            'comment_content' => $post['comment'],
            'comment_date' => gmdate('Y-m-d H:i:s', $now),
        ]);
    }
}
