// What the CLI, the agent and their libraries use of Node 24, and Node 20 lacks. The images never load this.
import 'core-js/es/array/from-async.js';
import 'core-js/es/iterator/index.js';
import 'core-js/es/map/group-by.js';
import 'core-js/es/object/group-by.js';
import 'core-js/es/promise/try.js';
import 'core-js/es/promise/with-resolvers.js';
import 'core-js/es/regexp/escape.js';
import 'core-js/es/set/index.js';
