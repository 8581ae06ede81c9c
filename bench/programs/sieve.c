// Counts primes with the sieve of Eratosthenes: byte loads and stores in tight loops.
#include <stdio.h>

enum { LIMIT = 200000, ROUNDS = 4 };

static char composite[LIMIT];

int main(void) {
    int count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LIMIT; i++)
            composite[i] = 0;
        for (int i = 2; i < LIMIT; i++) {
            if (composite[i])
                continue;
            count++;
            for (int j = 2 * i; j < LIMIT; j += i)
                composite[j] = 1;
        }
    }
    printf("%d\n", count);
    return 0;
}
