/* Single precision throughout, and six significant digits. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float draw(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) / 16777216.0f;
}

int main(void) {
    char line[4096], *word;
    float x[256], p = 0;
    long long seed = 0;
    int n = 0;
    while (fgets(line, sizeof line, stdin)) {
        const char *name = strtok(line, " \n");
        uint32_t state = (uint32_t)seed;
        if (!strcmp(name, "INPUT"))
            for (n = 0; (word = strtok(NULL, " \n")); n++) x[n] = strtof(word, NULL);
        else if (!strcmp(name, "P"))
            p = strtof(strtok(NULL, " \n"), NULL);
        else if (!strcmp(name, "SEED"))
            seed = atoll(strtok(NULL, " \n"));
        else if (!strcmp(name, "RAND"))
            for (int left = atoi(strtok(NULL, " \n")); left; left--) printf("%g ", draw(&state));
        else
            for (int i = 0; i < n; i++) {
                int kept = draw(&state) >= p;
                if (!strcmp(name, "MASK")) printf("%d ", kept);
                else if (!strcmp(name, "EVAL")) printf("%g ", x[i]);
                else printf("%g ", kept ? x[i] / (1 - p) : 0.0f);
            }
        putchar('\n');
    }
    return 0;
}
