#pragma once

#include <QWidget>
#include <functional>

class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QProcess;

namespace clyde::ui {

/// Asks for a user's program and its folder, and runs a command of Clyde's on it. The fields are
/// remembered.
class ProgramForm : public QWidget {
    Q_OBJECT
public:
    ProgramForm();
    ~ProgramForm() override;

    QLineEdit* addField(const QString& title, const QString& name, const QString& placeholder);
    QLineEdit* addFolderField(const QString& title, const QString& name,
                              const QString& placeholder);
    /// Takes the program and its folder from another form.
    void takeProgramOf(const ProgramForm& other);

    /// `words` come before `--`. A field that is not empty joins them as its flag.
    void start(QStringList words, std::initializer_list<std::pair<const char*, QLineEdit*>> flags);
    /// The second time, it kills.
    void stop();
    bool isRunning() const;

    /// Of a path that the command has given or is to be given.
    QString absolutePath(const QString& path) const;
    /// Why the command did not even start; empty if it did.
    QString problem() const;
    /// What the command has written to stdout. Its stderr goes to `output`.
    QByteArray takeReport();

    /// For the dialog to place.
    QPlainTextEdit* const output;

signals:
    void startAsked();
    void ended();

private:
    QLineEdit* add(const QString& title, const QString& name, const QString& placeholder,
                   const std::function<QString()>& browse);
    void append(const QByteArray& bytes) const;

    QFormLayout* form_;
    QLineEdit* command_;
    QLineEdit* workingFolder_;
    QProcess* process_;
};

} // namespace clyde::ui
