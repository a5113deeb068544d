const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

const fileEvents = vscode.workspace.createFileSystemWatcher('**/*.{cl,clh,ocl,h,toml}');
let client;

async function start()
{
    const settings = vscode.workspace.getConfiguration('clyde');
    const command = settings.get('program');
    const device = settings.get('device');
    const args = device ? [ 'lsp', '--device', device ] : [ 'lsp' ];
    const documentSelector = [ {language : 'opencl'}, {scheme : 'file', pattern : '**/*.toml'} ];
    const options = {documentSelector, synchronize : {fileEvents}};
    client = new LanguageClient('clyde', 'Clyde', {command, args}, options);
    try {
        await client.start();
    } catch (error) {
        vscode.window.showErrorMessage(
            `"${command}" does not start. Install Clyde, or give its path as clyde.program.`);
    }
}

async function deactivate()
{
    if (client.isRunning())
        await client.stop();
}

async function activate(context)
{
    context.subscriptions.push(fileEvents);
    context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(async change => {
        if (change.affectsConfiguration('clyde')) {
            await deactivate();
            await start();
        }
    }));
    await start();
}

module.exports = {
    activate,
    deactivate
};
