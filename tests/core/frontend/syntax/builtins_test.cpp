#include "frontend/syntax/builtins.h"

#include <QTest>

using namespace clyde;
using namespace clyde::frontend;

class BuiltinsTest : public QObject {
    Q_OBJECT

private slots:
    /// The first row that matches counts, so these are names that a later row would match too.
    void eachNameFindsItsOwnRow()
    {
        const std::initializer_list<std::tuple<const char*, Role, Party>> expected{
            {"atomic_work_item_fence", Role::Fence, Party::Item},
            {"read_mem_fence", Role::Fence, Party::Item},
            {"work_group_barrier", Role::Barrier, Party::Group},
            {"sub_group_barrier", Role::Barrier, Party::SubGroup},
            {"async_work_group_strided_copy", Role::Copy, Party::Group},
            {"work_group_reduce_add", Role::Collective, Party::Group},
            {"intel_sub_group_shuffle", Role::Collective, Party::SubGroup},
            {"get_sub_group_local_id", Role::WorkItem, Party::Item},
            {"__builtin_prefetch", Role::Address, Party::Item},
            {"__builtin_expect", Role::Compilers, Party::Item},
            {"native_sqrt", Role::Plain, Party::Item}};
        for (const auto& [name, role, party] : expected)
            QVERIFY2(builtinNamed(name).role == role && builtinNamed(name).party == party, name);
    }

    void atomicsReadOrWriteOrBoth()
    {
        QVERIFY(builtinNamed("atomic_load_explicit").access == AccessKind::Read);
        QVERIFY(builtinNamed("atomic_store").access == AccessKind::Write);
        QVERIFY(builtinNamed("atom_inc").access == AccessKind::Update);
        QCOMPARE(builtinNamed("atomic_add").orderOperand, 0U);
        QCOMPARE(builtinNamed("atomic_fetch_add_explicit").orderOperand, 2U);
    }

    void suffixesAreRead()
    {
        const BuiltinTraits store = builtinNamed("vstorea_half16_rtz");
        QVERIFY(store.isHalf && store.isAligned && store.rounding == Rounding::ToZero);
        QCOMPARE(store.lanes, 16U);
        QVERIFY(!builtinNamed("vload_half").isAligned);
        QCOMPARE(builtinNamed("vload_half").lanes, 1U);
        QVERIFY(builtinNamed("read_imageui").pixel == Scalar::UInt);
        QVERIFY(builtinNamed("write_imagei").pixel == Scalar::Int);
    }
};

QTEST_APPLESS_MAIN(BuiltinsTest)
#include "builtins_test.moc"
