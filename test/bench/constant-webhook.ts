// A webhook that reads each request, and answers `/patch` with a constant patch and anything else with none.
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';

const { cert, key, port, patch } = (await json(process.stdin)) as Record<string, string>;
createServer({ cert, key, keepAliveTimeout: 120_000 }, (request, response) => {
  void json(request).then((review) => {
    const { uid } = (review as { request: { uid: string } }).request;
    const changes = request.url?.startsWith('/patch') && { patchType: 'JSONPatch', patch };
    const answer = {
      apiVersion: 'admission.k8s.io/v1',
      kind: 'AdmissionReview',
      response: { uid, allowed: true, ...changes },
    };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  });
}).listen(Number(port), '127.0.0.1');
