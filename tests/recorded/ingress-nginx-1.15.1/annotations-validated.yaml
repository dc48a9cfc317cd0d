affinity:
  - {values: [null, cookie, ''], answer: proxy /app/x}
  - {values: [Cookie, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
affinity-canary-behavior:
  - {values: [null, legacy, ''], answer: proxy /app/x}
  - {values: [persistent, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
affinity-mode:
  - {values: [null, persistent, ''], answer: proxy /app/x}
  - {values: [legacy, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
allowlist-source-range:
  - {values: [null], answer: proxy /app/x}
  - {values: [127.0.0.2, '127.0.0.2/32, ::1', "127.0.0.2\n"], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [0.0.0.0/0], answer: proxy /app/x, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: unavailable 503, failsValidation: true, changesConfiguration: true}
  - {values: [''], answer: unavailable 503, changesConfiguration: true}
app-root:
  - {values: [null, '', 'yes'], answer: proxy /app/x}
  - {values: [/new], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/new?a=b, two words, 50%], answer: proxy /app/x, failsValidation: true}
  - {values: [/$gone], answer: unloadable}
auth-always-set-cookie:
  - {values: [null, 'False', ''], answer: proxy /app/x needs login}
  - {values: ['true', '1'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true, changesConfiguration: true}
auth-cache-duration:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [200 5m, '200 202 10m, 401 5m'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: ['200', 'yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: ["5m\n", 50%], answer: proxy /app/x, failsValidation: true, changesConfiguration: true}
auth-cache-key:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [$http_x_login], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [$http_x_login:$host], answer: proxy /app/x needs login, failsValidation: true}
auth-keepalive:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x needs login}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x needs login, failsValidation: true}
auth-keepalive-requests:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x needs login}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x needs login, failsValidation: true}
auth-keepalive-share-vars:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x needs login}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x needs login, failsValidation: true}
auth-keepalive-timeout:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x needs login}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x needs login, failsValidation: true}
auth-method:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [GET], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [get, 'GET,POST', 'yes', two words, 50%], answer: unavailable 503, failsValidation: true, changesConfiguration: true}
auth-proxy-set-headers:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [one0/listed, one0/unlisted], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [one0/file, listed, two0/listed, 'yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: [50%], answer: proxy /app/x needs login, failsValidation: true}
auth-realm:
  - {values: [null, ''], answer: proxy /app/x needs password}
  - {values: [Staff only, 'yes', two words], answer: proxy /app/x needs password, changesConfiguration: true}
  - {values: [Staff (internal), 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-request-redirect:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [https://app.test/, 'yes'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [https://$host, 50%], answer: proxy /app/x, failsValidation: true, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-response-headers:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [X-A, 'X-A, X-B', 'yes'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: ["X-A,\nX-B", '*', 50%], answer: unavailable 503, failsValidation: true, changesConfiguration: true}
  - {values: [two words], answer: unavailable 503, changesConfiguration: true}
auth-secret:
  - {values: [null], answer: unavailable 503}
  - {values: [users, one0/users], answer: proxy /app/x needs password, changesConfiguration: true}
  - {values: [two0/users, a/b/c, '', 'yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: [50%], answer: unavailable 503, failsValidation: true, changesConfiguration: true}
auth-secret-type:
  - {values: [null, auth-file, auth-map, ''], answer: proxy /app/x needs password}
  - {values: [auth-files], answer: unavailable 503, changesConfiguration: true}
  - {values: ['yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-signin:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [https://login.test/?rd=$escaped_request_uri, 'yes'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [https://login.test/a%20b, 50%], answer: proxy /app/x needs login, failsValidation: true}
  - {values: [two words], answer: unloadable}
auth-signin-redirect-param:
  - {values: [null, ''], answer: proxy /app/x needs login}
  - {values: [name, /a.b, 'yes'], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
  - {values: [50%], answer: proxy /app/x needs login, failsValidation: true}
auth-snippet:
  - {values: [null], answer: proxy /app/x needs login}
  - {values: ['more_set_headers "X-A: b";', '', 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
auth-tls-error-page:
  - {values: [null, ''], answer: proxy /app/x needs certificate}
  - {values: [https://errors.test/certificate, 'yes'], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [https://errors.test/?a=b, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
auth-tls-match-cn:
  - {values: [null, ''], answer: proxy /app/x needs certificate}
  - {values: [CN=friend, CN=(friend|ally)], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [friend, CN=(, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-tls-pass-certificate-to-upstream:
  - {values: [null, 'False', ''], answer: proxy /app/x needs certificate}
  - {values: ['true', '1'], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-tls-secret:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/ca], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: [ca, two0/ca, one0/gone, 'yes', two words], answer: error 403, changesConfiguration: true}
  - {values: [50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-tls-verify-client:
  - {values: [null, 'on', ''], answer: proxy /app/x needs certificate}
  - {values: ['off', optional, optional_no_ca], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['Off', 'false', 'yes', two words, 50%], answer: proxy /app/x needs certificate, failsValidation: true}
auth-tls-verify-depth:
  - {values: [null, '0', ''], answer: proxy /app/x needs certificate}
  - {values: ['30'], answer: proxy /app/x needs certificate, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x needs certificate, failsValidation: true}
auth-type:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [basic, ' basic'], answer: proxy /app/x needs password, changesConfiguration: true}
  - {values: [Basic, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
auth-url:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [http://127.0.0.1:8999/login, http://127.0.0.1:8999/login?rd=$uri], answer: proxy /app/x needs login, changesConfiguration: true}
  - {values: [http://127.0.0.1:8999/login?a=%20, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [http://127.0.0.1:8999/login?a=$gone], answer: unloadable}
  - {values: [/login, 'yes', two words], answer: unavailable 503, changesConfiguration: true}
backend-protocol:
  - {values: [null, HTTP, http, ''], answer: proxy /app/x}
  - {values: [H2C, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
canary:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: not-found 404, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
canary-by-cookie:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
canary-by-header:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
canary-by-header-pattern:
  - {values: [null, ^b.*, '', 'yes'], answer: proxy /app/x}
  - {values: ['a{1,2}', two words, 50%], answer: proxy /app/x, failsValidation: true}
canary-by-header-value:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
canary-weight:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
canary-weight-total:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
client-body-buffer-size:
  - {values: [null, 1g, 512b, 8 k, ''], answer: proxy /app/x}
  - {values: [8k, 2M, '0'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [10MB, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
configuration-snippet:
  - {values: [null], answer: proxy /app/x}
  - {values: ['more_set_headers "X-A: b";', '', 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
connection-proxy-header:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [close], answer: proxy /app/x, changesConfiguration: true}
  - {values: [Keep-Alive, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
cors-allow-credentials:
  - {values: [null, 'true', '1', ''], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
cors-allow-headers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [X-A, 'X-A, X-B', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: ["X-A,\nX-B", '*', 50%], answer: proxy /app/x, failsValidation: true}
cors-allow-methods:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['GET, POST', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['*', 50%], answer: proxy /app/x, failsValidation: true}
cors-allow-origin:
  - {values: [null, '*', ''], answer: proxy /app/x}
  - {values: ['https://a.test, https://*.b.test', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [https://a.test/, 50%], answer: proxy /app/x, failsValidation: true}
cors-expose-headers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [X-A, 'X-A, X-B', '*', 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: ["X-A,\nX-B", 50%], answer: proxy /app/x, failsValidation: true}
cors-max-age:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['30', '0', '-1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
custom-headers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/listed], answer: proxy /app/x, changesConfiguration: true}
  - {values: [one0/unlisted, one0/file, listed, two0/listed, 'yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
custom-http-errors:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['404,503', '404, 503'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['200', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: ['499'], answer: unloadable}
default-backend:
  - {values: [null, grey, '', 'yes'], answer: proxy /app/x}
  - {values: [one0/grey, two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
denylist-source-range:
  - {values: [null], answer: proxy /app/x}
  - {values: [127.0.0.3, '127.0.0.3/32, ::1'], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: unavailable 503, failsValidation: true, changesConfiguration: true}
  - {values: [''], answer: unavailable 503, changesConfiguration: true}
disable-proxy-intercept-errors:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-access-log:
  - {values: [null, 'true', '1', ''], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-cors:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-global-auth:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-modsecurity:
  - {values: [null, 'false', ''], answer: proxy /app/x}
  - {values: ['yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-opentelemetry:
  - {values: [null, 'false', ''], answer: proxy /app/x}
  - {values: ['yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-owasp-core-rules:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
enable-rewrite-log:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
fastcgi-index:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name, 'yes', two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/a.b, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
fastcgi-params-configmap:
  - {values: [null, two0/listed, ''], answer: proxy /app/x}
  - {values: [listed, one0/listed], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: [50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
force-ssl-redirect:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
from-to-www-redirect:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
http2-push-preload:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
limit-allowlist:
  - {values: [null, 192.0.2.0/24, ''], answer: proxy /app/x, limits: rate 100}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
limit-burst-multiplier:
  - {values: [null, ''], answer: proxy /app/x, limits: rate 100}
  - {values: ['600'], answer: proxy /app/x, limits: rate 100, changesConfiguration: true}
  - {values: ['0', '-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, limits: rate 100, failsValidation: true}
limit-connections:
  - {values: [null, '0', '-1', ''], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: connections 600, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
limit-rate:
  - {values: [null, '0', '-1', ''], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
limit-rate-after:
  - {values: [null, '0', '-1', ''], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
limit-rpm:
  - {values: [null, '0', '-1', ''], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: rate 10, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
limit-rps:
  - {values: [null, '0', '-1', ''], answer: proxy /app/x}
  - {values: ['600'], answer: proxy /app/x, limits: rate 600, changesConfiguration: true}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
limit-whitelist:
  - {values: [null, 192.0.2.0/24, ''], answer: proxy /app/x, limits: rate 100}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
load-balance:
  - {values: [null, ewma, ''], answer: proxy /app/x}
  - {values: [least_conn, 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
mirror-host:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, '*name.test', 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['a.test,b.test', two words, 50%], answer: proxy /app/x, failsValidation: true}
  - {values: [$gone], answer: unloadable}
mirror-request-body:
  - {values: [null, 'on', ''], answer: proxy /app/x}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
mirror-target:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [http://127.0.0.1:8999/login, http://127.0.0.1:8999/login$request_uri, 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words, 50%], answer: proxy /app/x, failsValidation: true, changesConfiguration: true}
modsecurity-snippet:
  - {values: [null], answer: proxy /app/x}
  - {values: ['# nothing', '', 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
modsecurity-transaction-id:
  - {values: [null, name, '', 'yes', two words], answer: proxy /app/x}
  - {values: [/a.b, 50%], answer: proxy /app/x, failsValidation: true}
opentelemetry-operation-name:
  - {values: [null, name, /a.b, '', 'yes', two words, 50%], answer: proxy /app/x}
opentelemetry-trust-incoming-span:
  - {values: [null, 'true', 'False', '1', ' true', '', 'yes', two words, 50%], answer: proxy /app/x}
permanent-redirect:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [https://elsewhere.test/a], answer: redirect 301 https://elsewhere.test/a, changesConfiguration: true}
  - {values: [https://elsewhere.test$request_uri, two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [/moved], answer: redirect 301 https://case.test/moved, changesConfiguration: true}
  - {values: ['yes'], answer: redirect 301 yes, changesConfiguration: true}
permanent-redirect-code:
  - {values: [null, '200'], answer: redirect 301 https://elsewhere.test/}
  - {values: ['307'], answer: redirect 307 https://elsewhere.test/, changesConfiguration: true}
  - {values: ['308'], answer: redirect 308 https://elsewhere.test/, changesConfiguration: true}
  - {values: [''], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
preserve-trailing-slash:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-body-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, limits: body-size 8192, changesConfiguration: true}
  - {values: [2M], answer: proxy /app/x, limits: body-size 2097152, changesConfiguration: true}
  - {values: [1g], answer: proxy /app/x, limits: body-size 1073741824, changesConfiguration: true}
  - {values: ['0'], answer: proxy /app/x, limits: body-size 0, changesConfiguration: true}
  - {values: [512b, 8 k], answer: proxy /app/x, changesConfiguration: true}
  - {values: [10MB, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-buffer-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, limits: response-header-size 8192, changesConfiguration: true}
  - {values: [2M], answer: proxy /app/x, limits: response-header-size 2097152, changesConfiguration: true}
  - {values: [1g, '0', 512b, 8 k], answer: unloadable}
  - {values: [10MB, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-buffering:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-buffers-number:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['8'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['1', '2', '0', '-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-busy-buffers-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k], answer: proxy /app/x, changesConfiguration: true}
  - {values: [2M, 1g, '0', 512b, 8 k], answer: unloadable}
  - {values: [10MB, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-connect-timeout:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: connect-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: error 504, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-cookie-domain:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [/old /new, two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/old, 'yes', 50%], answer: proxy /app/x, failsValidation: true}
proxy-cookie-path:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [/old /new, two words], answer: proxy /app/x, changesConfiguration: true}
  - {values: [/old, 'yes'], answer: unloadable}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
proxy-http-version:
  - {values: [null, '1.1', ''], answer: proxy /app/x}
  - {values: ['1.0'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['2.0', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-max-temp-file-size:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [8k, 2M, '0', 512b, 8 k], answer: proxy /app/x, changesConfiguration: true}
  - {values: [1g], answer: unloadable}
  - {values: [10MB, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-next-upstream:
  - {values: [null, error timeout, ''], answer: proxy /app/x}
  - {values: ['error,timeout', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [errortimeout], answer: unloadable}
proxy-next-upstream-timeout:
  - {values: [null, '0', ''], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-next-upstream-tries:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['30', '0'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-read-timeout:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: read-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: error 504, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-redirect-from:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [default, /other, 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
proxy-redirect-to:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: [default, /other, 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [two words], answer: unloadable}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
proxy-request-buffering:
  - {values: [null, 'on', ''], answer: proxy /app/x}
  - {values: ['off'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-send-timeout:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, limits: send-timeout 30, changesConfiguration: true}
  - {values: ['0'], answer: proxy /app/x, limits: send-timeout 0, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-ssl-ciphers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [HIGH:!aNULL, TLS_AES_128_GCM_SHA256, 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['HIGH,MEDIUM', 50%], answer: proxy /app/x, failsValidation: true}
  - {values: [two words], answer: unloadable}
proxy-ssl-name:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, '*name.test', 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['a.test,b.test', two words, 50%], answer: proxy /app/x, failsValidation: true}
  - {values: [$gone], answer: unloadable}
proxy-ssl-protocols:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [TLSv1.2 TLSv1.3], answer: proxy /app/x, changesConfiguration: true}
  - {values: [TLSv1.1, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-ssl-secret:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [one0/ca], answer: proxy /app/x, changesConfiguration: true}
  - {values: [ca, two0/ca, one0/gone, 'yes', two words], answer: unavailable 503, changesConfiguration: true}
  - {values: [50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
proxy-ssl-server-name:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-ssl-verify:
  - {values: [null, 'off', ''], answer: proxy /app/x}
  - {values: ['on'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
proxy-ssl-verify-depth:
  - {values: [null, '0', ''], answer: proxy /app/x}
  - {values: ['30'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['-1'], answer: unloadable}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
relative-redirects:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
rewrite-target:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [/new], answer: proxy /new, changesConfiguration: true}
  - {values: [/new?a=b, two words, 50%], answer: proxy /app/x, failsValidation: true}
  - {values: [/$gone], answer: unloadable}
  - {values: ['yes'], answer: proxy yes, changesConfiguration: true}
satisfy:
  - {values: [null, ''], answer: proxy /app/x needs address and login}
  - {values: [any], answer: proxy /app/x needs any one, changesConfiguration: true}
  - {values: [all], answer: proxy /app/x needs address and login, changesConfiguration: true}
  - {values: [Any, 'yes', two words, 50%], answer: proxy /app/x needs address and login, failsValidation: true}
server-alias:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, 'a.test,b.test', $gone, 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['*name.test'], answer: unloadable}
  - {values: [two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
server-snippet:
  - {values: [null], answer: proxy /app/x}
  - {values: ['more_set_headers "X-A: b";', '', 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
service-upstream:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-change-on-failure:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-conditional-samesite-none:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-domain:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
session-cookie-expires:
  - {values: [null, '30', '0', '-1', '1.5', ''], answer: proxy /app/x}
  - {values: [60s, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-max-age:
  - {values: [null, '30', '0', '-1', '1.5', ''], answer: proxy /app/x}
  - {values: [60s, 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-name:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
session-cookie-path:
  - {values: [null, name, /a.b, '', 'yes', two words], answer: proxy /app/x}
  - {values: [50%], answer: proxy /app/x, failsValidation: true}
session-cookie-samesite:
  - {values: [null, Lax, none, ''], answer: proxy /app/x}
  - {values: ['yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
session-cookie-secure:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
ssl-ciphers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [HIGH:!aNULL], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['HIGH,MEDIUM', 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [TLS_AES_128_GCM_SHA256, 'yes', two words], answer: unloadable}
ssl-passthrough:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
ssl-prefer-server-ciphers:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: ['true', 'False', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
ssl-redirect:
  - {values: [null, 'true', '1', ''], answer: proxy /app/x}
  - {values: ['False'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
stream-snippet:
  - {values: [null], answer: proxy /app/x}
  - {values: ['# nothing', '', 'yes', two words, 50%], answer: not-found 404, changesConfiguration: true}
temporal-redirect:
  - {values: [null, /moved, '', 'yes'], answer: proxy /app/x}
  - {values: [https://elsewhere.test/a], answer: redirect 302 https://elsewhere.test/a, changesConfiguration: true}
  - {values: [https://elsewhere.test$request_uri, two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
temporal-redirect-code:
  - {values: [null, '308', '200'], answer: redirect 302 https://elsewhere.test/}
  - {values: ['307'], answer: redirect 307 https://elsewhere.test/, changesConfiguration: true}
  - {values: [''], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
upstream-hash-by:
  - {values: [null, $request_uri, '', 'yes', two words], answer: proxy /app/x}
  - {values: [$host:$uri, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
upstream-hash-by-subset:
  - {values: [null, 'true', 'False', '1', ''], answer: proxy /app/x}
  - {values: [' true', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
upstream-hash-by-subset-size:
  - {values: [null, '30', '0', '-1', ''], answer: proxy /app/x}
  - {values: [60s, '1.5', 'yes', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
upstream-vhost:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [name.test, '*name.test', 'yes'], answer: proxy /app/x, changesConfiguration: true}
  - {values: ['a.test,b.test', two words, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [$gone], answer: unloadable}
use-port-in-redirects:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
use-regex:
  - {values: [null, 'False', ''], answer: proxy /app/x}
  - {values: ['true', '1'], answer: proxy /app/x, changesConfiguration: true}
  - {values: [' true', 'yes', two words, 50%], answer: proxy /app/x, failsValidation: true}
whitelist-source-range:
  - {values: [null, ''], answer: proxy /app/x}
  - {values: [127.0.0.2, '127.0.0.2/32, ::1', "127.0.0.2\n"], answer: proxy /app/x needs address, changesConfiguration: true}
  - {values: [0.0.0.0/0], answer: proxy /app/x, changesConfiguration: true}
  - {values: [127.0.0.2/33, '127.0.0.2,', 127.0.0.2 127.0.0.2, 'yes', two words, 50%], answer: unavailable 503, changesConfiguration: true}
x-forwarded-prefix:
  - {values: [null, ''], answer: proxy /new}
  - {values: [/new, 'yes', two words], answer: proxy /new, changesConfiguration: true}
  - {values: [/new?a=b, 50%], answer: not-found 404, failsValidation: true, changesConfiguration: true}
  - {values: [/$gone], answer: unloadable}
