import { isInsideCluster } from '../cluster/enter.ts';

// Anywhere else, these tests would create and break things in whatever cluster the user's kubeconfig names.
if (!isInsideCluster()) throw new Error('End-to-end tests run inside the throwaway cluster. Use: npm test -- e2e');
