/** Variables that nginx, its modules or the controller's template define. Any other stops the reload. */
const KNOWN_PREFIX =
  /^(arg_|cookie_|http|sent_|upstream_|ssl_|proxy_|geoip|request|remote_|server_|document_|pass_|service_|time_|date_|content_|connection|real(ip|path)_|limit_|auth|fastcgi_|opentelemetry_|tcpinfo_|uid_|gzip_|secure_link|force_)/i;

const KNOWN_NAMES = new Set(
  `uri host hostname args is_args query_string scheme msec pid pipe status nginx_version bytes_sent
  body_bytes_sent binary_remote_addr best_http_host ingress_name namespace location_path req_id
  the_real_ip escaped_request_uri subdomain literal_dollar loggable full_x_forwarded_for target cors
  cache_key tmp_cache_key redirect_to balancer_ewma_score invalid_referer`.split(/\s+/),
);

/** Without the captures $1 to $9. */
export function variablesIn(text: string): string[] {
  if (!/\$(?![1-9])/.test(text)) return [];
  return [...text.matchAll(/\$(?![1-9])\{?(\w*)/g)].map(([, name = ""]) => name);
}

/** A snippet or a named group may still define them. */
export function unknownVariablesIn(text: string): string[] {
  return variablesIn(text).filter(
    (name) => !KNOWN_PREFIX.test(name) && !KNOWN_NAMES.has(name.toLowerCase()),
  );
}
