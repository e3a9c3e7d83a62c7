apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata:
  name: nginx
spec:
  selector:
    matchLabels:
      app: nginx
  containers:
    - name: nginx
      mountPath: /etc/nginx
  effectPolicy:
    type: PostHook
    postHook:
      signal:
        - process: nginx
          signal: SIGHUP
      timeoutSeconds: 5
    # nginx takes SIGHUP on a broken config without complaint. Only a good one gives it new workers.
    verify:
      newWorkers: true
  data:
    nginx.conf: |
      pid /tmp/nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log off;
        client_body_temp_path /tmp/body;
        fastcgi_temp_path /tmp/fastcgi;
        proxy_temp_path /tmp/proxy;
        scgi_temp_path /tmp/scgi;
        uwsgi_temp_path /tmp/uwsgi;
        server {
          listen 8080;
          return 200 "hello\n";
        }
      }
