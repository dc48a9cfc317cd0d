affinity:
  - {values: [null, cookie, Cookie, '', 'yes', two words, 50%], answer: proxy /app/x}
affinity-canary-behavior:
  - {values: [null, persistent, legacy, '', 'yes', two words, 50%], answer: proxy /app/x}
affinity-mode:
  - {values: [null, persistent, legacy, '', 'yes', two words, 50%], answer: proxy /app/x}
allowlist-source-range:
  - {values: [null], answer: proxy /app/x}
  - {values: [127.0.0.2, '127.0.0.2/32, ::1', "127.0.0.2\n"], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [0.0.0.0/0], answer: proxy /app/x, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, '', 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
app-root:
  - {values: [null, '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: [/new, /new?a=b], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/$gone], answer: unloadable}
auth-always-set-cookie:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x needs login}
  - {values: ['true', '1'], answer: proxy /app/x needs login, changesConfiguration: true}
auth-cache-duration:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [200 5m, '200 202 10m, 401 5m', "5m\n"], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: ['200', 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-cache-key:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [$http_x_login, $http_x_login:$host], answer: proxy /app/x needs login, changesConfiguration: true}
auth-keepalive:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x needs login}
auth-keepalive-requests:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x needs login}
auth-keepalive-share-vars:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x needs login}
auth-keepalive-timeout:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x needs login}
auth-method:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [GET], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [get, 'GET,POST', 'yes', 50%], answer: error 500, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-proxy-set-headers:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [one0/listed, one0/unlisted], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [one0/file, listed, two0/listed, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-realm:
  - {values: [null, ''], answer: proxy /app/x needs password}
  - {values: [Staff only, Staff (internal), 'yes', two words, 50%], answer: proxy /app/x needs password, changesConfiguration: true}
auth-request-redirect:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [https://app.test/, https://$host, 'yes', 50%], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-response-headers:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [X-A, 'X-A, X-B', "X-A,\nX-B", 'yes'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: ['*', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-secret:
  - {values: [null], answer: unavailable 503}
  - {values: [users, one0/users], answer: proxy /app/x needs password, changesConfiguration: true}
  - {values: [two0/users, a/b/c, '', 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-secret-type:
  - {values: [null, auth-file, auth-map, ''], answer: proxy /app/x needs password}
  - {values: [auth-files, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-signin:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [https://login.test/?rd=$escaped_request_uri, https://login.test/a%20b, 'yes', 50%], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-signin-redirect-param:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [name, /a.b, 'yes', 50%], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-snippet:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: ['more_set_headers "X-A: b";'], answer: proxy /app/x needs login, changesConfiguration: true}
auth-tls-error-page:
  - {values: [null, ''], answer: proxy /app/x needs certificate}
  - {values: [https://errors.test/certificate, https://errors.test/?a=b, 'yes', 50%], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-tls-match-cn:
  - {values: [null, ''], answer: proxy /app/x needs certificate}
  - {values: [CN=friend, CN=(friend|ally), friend], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [CN=(], answer: unloadable}
  - {values: ['yes', two words, 50%], answer: error 403, changesConfiguration: true}
auth-tls-pass-certificate-to-upstream:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x needs certificate}
  - {values: ['true', '1'], answer: proxy /app/x needs certificate, changesConfiguration: true}
auth-tls-secret:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/ca], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [ca, two0/ca, one0/gone, 'yes', two words, 50%], answer: error 403, changesConfiguration: true}
auth-tls-verify-client:
  - {values: [null, 'on', 'Off', 'false', '', 'yes', two words, 50%], answer: proxy /app/x needs certificate}
  - {values: ['off', optional, optional_no_ca], answer: proxy /app/x, changesConfiguration: true}
auth-tls-verify-depth:
  - {values: [null, '0', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x needs certificate}
  - {values: ['30'], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
auth-type:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [basic, ' basic'], answer: proxy /app/x needs password, changesConfiguration: true}
  - {values: [Basic, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
auth-url:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [http://127.0.0.1:8999/login, http://127.0.0.1:8999/login?rd=$uri, http://127.0.0.1:8999/login?a=%20], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [http://127.0.0.1:8999/login?a=$gone], answer: unloadable}
  - {values: [/login, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
backend-protocol:
  - {values: [null, HTTP, http, H2C, '', 'yes', two words, 50%], answer: proxy /app/x}
canary:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: not-found 404, changesConfiguration: true}
canary-by-cookie:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
canary-by-header:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
canary-by-header-pattern:
  - {values: [null, ^b.*, 'a{1,2}', '', 'yes', two words, 50%], answer: proxy /app/x}
canary-by-header-value:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
canary-weight:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
canary-weight-total:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
client-body-buffer-size:
  - {values: [null, 1g, 512b, 10MB, 8 k, '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: [8k, 2M, '0'], answer: proxy /app/x, changesConfiguration: true}
configuration-snippet:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['more_set_headers "X-A: b";'], answer: proxy /app/x, changesConfiguration: true}
connection-proxy-header:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [close, Keep-Alive, 'yes', 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
cors-allow-credentials:
  - {values: [null, 'true', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
cors-allow-headers:
  - {values: [null, "X-A,\nX-B", '*', '', 50%], answer: proxy /app/x}
  - {values: [X-A, 'X-A, X-B', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
cors-allow-methods:
  - {values: [null, '*', '', 50%], answer: proxy /app/x}
  - {values: ['GET, POST', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
cors-allow-origin:
  - {values: [null, '*', ''], answer: proxy /app/x}
  - {values: ['https://a.test, https://*.b.test', https://a.test/, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
cors-expose-headers:
  - {values: [null, '', 50%], answer: proxy /app/x}
  - {values: [X-A, 'X-A, X-B', '*', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: ["X-A,\nX-B"], answer: malformed, changesConfiguration: true}
cors-max-age:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30', '0', '-1'], answer: proxy /app/x, changesConfiguration: true}
custom-headers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/listed], answer: proxy /app/x, changesConfiguration: true}
  - {values: [one0/unlisted, one0/file, listed, two0/listed, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
custom-http-errors:
  - {values: [null, '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['404,503', '404, 503'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['200', '499'], answer: unloadable}
default-backend:
  - {values: [null, grey, one0/grey, '', 'yes', two words, 50%], answer: proxy /app/x}
denylist-source-range:
  - {values: [null], answer: proxy /app/x}
  - {values: [127.0.0.3, '127.0.0.3/32, ::1'], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, '', 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
disable-proxy-intercept-errors:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
enable-access-log:
  - {values: [null, 'true', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
enable-cors:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
enable-global-auth:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
enable-modsecurity:
  - {values: [null, 'false', '', 'yes', two words, 50%], answer: proxy /app/x}
enable-opentelemetry:
  - {values: [null, 'false', '', 'yes', two words, 50%], answer: proxy /app/x}
enable-owasp-core-rules:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
enable-rewrite-log:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
fastcgi-index:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name, /a.b, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
fastcgi-params-configmap:
  - {values: [null, two0/listed, ''], answer: proxy /app/x}
  - {values: [listed, one0/listed], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
force-ssl-redirect:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
from-to-www-redirect:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
http2-push-preload:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
limit-allowlist:
  - {values: [null, 192.0.2.0/24, ''], answer: proxy /app/x, limits: rate 100}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
limit-burst-multiplier:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x, limits: rate 100}
  - {values: ['600'], answer: proxy /app/x, limits: rate 100, changesConfiguration: true}
  - {values: ['0', '-1'], answer: unloadable}
limit-connections:
  - {values: [null, '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: connections 600, changesConfiguration: true}
limit-rate:
  - {values: [null, '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, changesConfiguration: true}
limit-rate-after:
  - {values: [null, '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, changesConfiguration: true}
limit-rpm:
  - {values: [null, '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: rate 10, changesConfiguration: true}
limit-rps:
  - {values: [null, '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: rate 600, changesConfiguration: true}
limit-whitelist:
  - {values: [null, 192.0.2.0/24, ''], answer: proxy /app/x, limits: rate 100}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
load-balance:
  - {values: [null, ewma, least_conn, '', 'yes', two words, 50%], answer: proxy /app/x}
mirror-host:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, 'a.test,b.test', '*name.test', 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [$gone], answer: unloadable}
mirror-request-body:
  - {values: [null, 'on', 'true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
mirror-target:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [http://127.0.0.1:8999/login, http://127.0.0.1:8999/login$request_uri, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
modsecurity-snippet:
  - {values: [null, '# nothing', ''], answer: proxy /app/x}
modsecurity-transaction-id:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
opentelemetry-operation-name:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
opentelemetry-trust-incoming-span:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
permanent-redirect:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [https://elsewhere.test/a], answer: redirect 301 https://elsewhere.test/a, changesConfiguration: true}
  - {values: [https://elsewhere.test$request_uri], answer: redirect 301 https://elsewhere.test/app/x, changesConfiguration: true}
  - {values: [/moved], answer: redirect 301 https://case.test/moved, changesConfiguration: true}
  - {values: ['yes'], answer: redirect 301 yes, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
  - {values: [50%], answer: redirect 301 50%, changesConfiguration: true}
permanent-redirect-code:
  - {values: [null, '200'], answer: redirect 301 https://elsewhere.test/}
  - {values: ['307'], answer: redirect 307 https://elsewhere.test/, changesConfiguration: true}
  - {values: ['308'], answer: redirect 308 https://elsewhere.test/, changesConfiguration: true}
  - {values: ['', 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
preserve-trailing-slash:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
proxy-body-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, limits: body-size 8192, changesConfiguration: true}
  - {values: [2M], answer: proxy /app/x, limits: body-size 2097152, changesConfiguration: true}
  - {values: [1g], answer: proxy /app/x, limits: body-size 1073741824, changesConfiguration: true}
  - {values: ['0'], answer: proxy /app/x, limits: body-size 0, changesConfiguration: true}
  - {values: [512b, 10MB, 8 k, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
proxy-buffer-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, limits: response-header-size 8192, changesConfiguration: true}
  - {values: [2M], answer: proxy /app/x, limits: response-header-size 2097152, changesConfiguration: true}
  - {values: [1g, '0', 512b, 10MB, 8 k, 'yes', two words, 50%], answer: unloadable}
proxy-buffering:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: unloadable}
proxy-buffers-number:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['8'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['1', '2', '0', '-1'], answer: unloadable}
proxy-busy-buffers-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, changesConfiguration: true}
  - {values: [2M, 1g, '0', 512b, 10MB, 8 k, 'yes', two words, 50%], answer: unloadable}
proxy-connect-timeout:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: connect-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: error 504, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
proxy-cookie-domain:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [/old /new, two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/old, 'yes', 50%], answer: unloadable}
proxy-cookie-path:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [/old /new, two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/old, 'yes', 50%], answer: unloadable}
proxy-http-version:
  - {values: [null, '1.1', ''], answer: proxy /app/x}
  - {values: ['1.0'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['2.0', 'yes', two words, 50%], answer: unloadable}
proxy-max-temp-file-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k, 2M, '0', 512b, 10MB, 8 k, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [1g], answer: unloadable}
proxy-next-upstream:
  - {values: [null, error timeout, ''], answer: proxy /app/x}
  - {values: ['error,timeout', errortimeout, 'yes', two words, 50%], answer: unloadable}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
proxy-next-upstream-timeout:
  - {values: [null, '0', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
proxy-next-upstream-tries:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30', '0'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
proxy-read-timeout:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: read-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: error 504, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
proxy-redirect-from:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [default, /other, 'yes', 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
proxy-redirect-to:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [default, /other, 'yes', 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
proxy-request-buffering:
  - {values: [null, 'on', ''], answer: proxy /app/x}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: unloadable}
proxy-send-timeout:
  - {values: [null, 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: send-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: proxy /app/x, limits: send-timeout 0, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
proxy-ssl-ciphers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [HIGH:!aNULL, 'HIGH,MEDIUM', TLS_AES_128_GCM_SHA256, 'yes', 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
proxy-ssl-name:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, 'a.test,b.test', '*name.test', 'yes', 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [$gone, two words], answer: unloadable}
proxy-ssl-protocols:
  - {values: [null, TLSv1.1, '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: [TLSv1.2 TLSv1.3], answer: proxy /app/x, changesConfiguration: true}
proxy-ssl-secret:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/ca], answer: proxy /app/x, changesConfiguration: true}
  - {values: [ca, two0/ca, one0/gone, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
proxy-ssl-server-name:
  - {values: [null, 'off', 'true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
proxy-ssl-verify:
  - {values: [null, 'off', 'true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
proxy-ssl-verify-depth:
  - {values: [null, '0', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
relative-redirects:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
rewrite-target:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [/new], answer: proxy /new, changesConfiguration: true}
  - {values: [/new?a=b], answer: proxy /new?a=b, changesConfiguration: true}
  - {values: [/$gone, two words], answer: unloadable}
  - {values: ['yes'], answer: proxy yes, changesConfiguration: true}
  - {values: [50%], answer: proxy 50%25, changesConfiguration: true}
satisfy:
  - {values: [null, Any, '', 'yes', two words, 50%], answer: proxy /app/x needs address and login}
  - {values: [any], answer: proxy /app/x needs any one, changesConfiguration: true}
  - {values: [all], answer: proxy /app/x needs address and login, changesConfiguration: true}
server-alias:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, 'a.test,b.test', $gone, 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['*name.test'], answer: unloadable}
server-snippet:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['more_set_headers "X-A: b";'], answer: proxy /app/x, changesConfiguration: true}
service-upstream:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-change-on-failure:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-conditional-samesite-none:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-domain:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-expires:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-max-age:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-name:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-path:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-samesite:
  - {values: [null, Lax, none, '', 'yes', two words, 50%], answer: proxy /app/x}
session-cookie-secure:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
ssl-ciphers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [HIGH:!aNULL, 'HIGH,MEDIUM'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [TLS_AES_128_GCM_SHA256, 'yes', two words, 50%], answer: unloadable}
ssl-passthrough:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
ssl-prefer-server-ciphers:
  - {values: [null, ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', 'False', '1'], answer: proxy /app/x, changesConfiguration: true}
ssl-redirect:
  - {values: [null, 'true', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
stream-snippet:
  - {values: [null, '# nothing', ''], answer: proxy /app/x}
temporal-redirect:
  - {values: [null, /moved, '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: [https://elsewhere.test/a], answer: redirect 302 https://elsewhere.test/a, changesConfiguration: true}
  - {values: [https://elsewhere.test$request_uri], answer: redirect 302 https://elsewhere.test/app/x, changesConfiguration: true}
temporal-redirect-code:
  - {values: [null, '308', '200'], answer: redirect 302 https://elsewhere.test/}
  - {values: ['307'], answer: redirect 307 https://elsewhere.test/, changesConfiguration: true}
  - {values: ['', 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
upstream-hash-by:
  - {values: [null, $request_uri, $host:$uri, '', 'yes', two words, 50%], answer: proxy /app/x}
upstream-hash-by-subset:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
upstream-hash-by-subset-size:
  - {values: [null, '30', '0', '-1', 60s, '1.5', '', 'yes', two words, 50%], answer: proxy /app/x}
upstream-vhost:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, 'a.test,b.test', '*name.test', 'yes', two words, 50%], answer: proxy /app/x, changesConfiguration: true}
  - {values: [$gone], answer: unloadable}
use-port-in-redirects:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
use-regex:
  - {values: [null, 'False', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
whitelist-source-range:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [127.0.0.2, '127.0.0.2/32, ::1', "127.0.0.2\n"], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [0.0.0.0/0], answer: proxy /app/x, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
x-forwarded-prefix:
  - {values: [null, ''], answer: proxy /new}
  - {values: [/new, /new?a=b, 'yes', two words, 50%], answer: proxy /new, changesConfiguration: true}
  - {values: [/$gone], answer: unloadable}
