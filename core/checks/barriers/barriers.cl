// One work-item's part in its group's votes. masking.h has the design.

typedef struct {
    // 0 while it runs the user's statements. Else the place at which it starts to again.
    uint off;
    // The parting at which it stopped.
    uint why;
    uint turn;
    bool is_group_off;
    volatile __CLYDE_VOTE_SPACE uint* votes;
} __clyde_member;

#undef __CLYDE_IS_ON
#undef __CLYDE_GROUP_IS_ON
#define __CLYDE_IS_ON (__clyde_self->off == 0)
#define __CLYDE_GROUP_IS_ON (!__clyde_self->is_group_off)

#define __CLYDE_SOME_ON 1u
#define __CLYDE_SOME_OFF 2u

__CLYDE_INLINE void __clyde_join(__private __clyde_member* self, volatile __CLYDE_VOTE_SPACE uint* votes)
{
    self->votes = votes;
    votes[0] = votes[1] = votes[2] = votes[3] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

__CLYDE_INLINE void __clyde_part(__private __clyde_member* self, bool leaves, uint until, uint why)
{
    leaves &= self->off == 0;
    self->why = leaves ? why : self->why;
    self->off = leaves ? until : self->off;
}

__CLYDE_INLINE void __clyde_wake(__private __clyde_member* self, uint place)
{
    self->off = self->off == place ? 0 : self->off;
}

// Between the two sides of a branch.
__CLYDE_INLINE void __clyde_change_sides(__private __clyde_member* self, uint place, uint why)
{
    __clyde_part(self, true, place + 1, why);
    __clyde_wake(self, place);
}

// A vote is a word that holds the turn's number, so none needs clearing. Turns take two pairs of
// words in turn, since a work-item may vote again while another still reads.
__CLYDE_INLINE uint __clyde_vote(__private __clyde_member* self)
{
    uint turn = ++self->turn;
    volatile __CLYDE_VOTE_SPACE uint* pair = self->votes + turn % 2 * 2;
    pair[self->off != 0] = turn;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return (pair[0] == turn) * __CLYDE_SOME_ON | (pair[1] == turn) * __CLYDE_SOME_OFF;
}

// A store that no optimiser removes. Without it a loop may get one way back for each of its paths,
// and PoCL then sends the whole group along the first work-item's.
__CLYDE_INLINE void __clyde_end_turn(__private __clyde_member* self)
{
    volatile uint kept = self->off;
}

#define __clyde_sub_group_vote(self)                                                               \
    ((sub_group_any(!self->off) != 0) * __CLYDE_SOME_ON |                                          \
     (sub_group_any(self->off != 0) != 0) * __CLYDE_SOME_OFF)
