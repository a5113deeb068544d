// Asks the device's own compiler how it defines macros. Clyde appends CLYDE_ANSWER(NAME) or
// CLYDE_NO_ANSWER under an #ifdef for each name, and the closing brace.

// In parentheses, since a value may hold commas and not every compiler has variadic macros.
#define CLYDE_SPELL(text) #text
#define CLYDE_ANSWER(name) at = clyde_append(answers, at, room, CLYDE_SPELL((name)));
#define CLYDE_NO_ANSWER at = clyde_append(answers, at, room, "-");

uint clyde_append(__global char* answers, uint at, uint room, __constant char* text)
{
    do {
        if (at < room)
            answers[at++] = *text;
    } while (*text++);
    return at;
}

__kernel void clyde_probe(__global char* answers, uint room)
{
    uint at = 0;
