#define TWICE(x) ((x) * missing_factor) // note: from the macro `TWICE`

int broken(int x)
{
    return x +; // finds: build: expected expression
}
